"""The bundled data sets. Their credits are in resources/samples/README.md."""

from pathlib import Path

import pcaviewer_resources
from msgspec import Struct

from pcaviewer.base.language import mark

RESOURCES = Path(pcaviewer_resources.__file__).parent


class Sample(Struct, frozen=True):
    file: str
    title: str
    summary: str

    @property
    def path(self) -> Path:
        return RESOURCES / "samples" / self.file


SAMPLES = {
    "wine": Sample("wine.csv", mark("Wine"), mark("13 measurements in mixed units")),
    "penguins": Sample("penguins.csv", mark("Palmer penguins"), mark("Three species, a few gaps")),
    "cloud": Sample("cloud.csv", mark("Two variables"), mark("Generated, for the Axes view")),
    "noise": Sample("noise.csv", mark("Noise"), mark("Generated: is this axis real?")),
    "spectra": Sample("synthetic-spectra.csv", mark("Synthetic spectra"), mark("Generated, with scatter effects")),
    "map": Sample("tablet-map.csv", mark("Raman map"), mark("Generated: grains in a tablet")),
    "counts": Sample("counts", mark("Gene counts"), mark("Generated, with a sample sheet")),
    "metabolites": Sample("metabolites.csv", mark("Metabolites"), mark("Generated, unequally diluted")),
    "species": Sample("species.csv", mark("Species"), mark("Generated: plants counted in plots")),
    "survey": Sample("survey.csv", mark("Survey"), mark("Generated: answers as categories")),
    "ratings": Sample("ratings.csv", mark("Questionnaire"), mark("Generated: ratings from 1 to 5")),
    "process": Sample("process.csv", mark("Time series"), mark("Generated: a plant's daily readings")),
    "line": Sample("line.csv", mark("A line"), mark("Generated: y = 3x + 2, with noise")),
    "faces": Sample("faces", mark("Faces"), mark("Generated images, for eigen-images")),
    "sunset": Sample("sunset.png", mark("Sunset"), mark("A generated picture, for colour PCA")),
}
