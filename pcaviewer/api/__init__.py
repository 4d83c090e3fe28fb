"""The Python face of the analysis. The package `pcaviewer` offers its public names."""
