"""Methods on plain arrays, which the steps, the fit and the checks share."""
