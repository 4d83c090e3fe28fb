"""The widgets. They read the model and call controllers."""
