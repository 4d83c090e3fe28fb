"""Icons, samples and translations, installed as the package `pcaviewer_resources`."""
