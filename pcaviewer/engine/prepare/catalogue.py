"""Every step that the window and the command line offer."""

from pcaviewer.base.language import listing, mark, say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.prepare.step import Step
from pcaviewer.engine.prepare.steps import (
    absorbance,
    add,
    baseline,
    batch,
    clr,
    despike,
    floor,
    hellinger,
    log1p,
    log2,
    log10,
    median,
    msc,
    per,
    pqn,
    present,
    ranges,
    savgol,
    size_factors,
    snv,
    sqrt,
    top,
    total,
    unit,
    vst,
    zero_gaps,
)

SECTIONS: dict[str, tuple[type[Step], ...]] = {
    mark("Normalise the rows"): (
        total.Total,
        median.Median,
        pqn.ProbabilisticQuotients,
        size_factors.SizeFactors,
        per.PerColumn,
        hellinger.Hellinger,
    ),
    mark("Logarithms and batches"): (
        zero_gaps.ZeroGaps,
        floor.Floor,
        add.AddConstant,
        log10.Log10,
        log2.Log2,
        log1p.Log1p,
        sqrt.SquareRoot,
        vst.StabiliseVariance,
        clr.CentredLogRatio,
        batch.RemoveBatch,
    ),
    mark("Choose variables"): (top.MostVariable, present.Present, ranges.KeepRange, ranges.CutRange),
    mark("Spectra"): (
        absorbance.Absorbance,
        despike.Despike,
        baseline.Baseline,
        snv.StandardNormalVariate,
        msc.ScatterCorrection,
        unit.UnitLength,
        savgol.SavitzkyGolay,
    ),
}
STEPS = {step.name: step for steps in SECTIONS.values() for step in steps}


def step_forms() -> list[str]:
    return [step.form() for step in STEPS.values()]


def parse_step(text: str) -> Step:
    """From its name and its options between colons."""
    name, _, options = text.partition(":")
    try:
        step = STEPS[name].parsed(options)
        if not step.is_ready:
            raise ValueError(text)
    except (KeyError, ValueError) as error:
        forms = [STEPS[name].form()] if name in STEPS else step_forms()
        raise InputError(
            say("“{text}” is not a transform. Use one of {forms}.", text=text, forms=listing(forms, 40))
        ) from error
    step.check_options()
    return step
