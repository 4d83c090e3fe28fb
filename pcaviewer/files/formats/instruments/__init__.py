"""The files of spectrometers. Each maker's module loads them in another process, and so imports little."""
