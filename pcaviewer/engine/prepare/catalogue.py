"""Every step that the window and the command line offer."""

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError
from pcaviewer.base.options import options_of
from pcaviewer.engine.prepare.step import Step
from pcaviewer.engine.prepare.steps import clr, log1p, log10, msc, savgol, snv

STEPS: dict[str, type[Step]] = {
    step.name: step
    for step in (
        log10.Log10,
        log1p.Log1p,
        clr.CentredLogRatio,
        snv.StandardNormalVariate,
        msc.ScatterCorrection,
        savgol.SavitzkyGolay,
    )
}


def step_forms() -> list[str]:
    return [":".join([name, *map(str.upper, options_of(step))]) for name, step in STEPS.items()]


def parse_step(text: str) -> Step:
    """From its name and its options between colons."""
    name, *parts = text.split(":")
    try:
        options = zip(options_of(STEPS[name]).values(), parts, strict=True)
        step = STEPS[name](**{declared.name: declared.shape.parsed(part) for declared, part in options})
    except (KeyError, ValueError) as error:
        raise InputError(
            say("“{text}” is not a transform. Use one of {forms}.", text=text, forms=listing(step_forms(), 40))
        ) from error
    step.check_options()
    return step
