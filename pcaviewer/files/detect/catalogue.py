"""The detectors, in the order in which they run. Each sees the draft as the earlier ones left it."""

from pcaviewer.engine.data.places import has_places
from pcaviewer.files.detect import (
    annotations,
    blocks,
    conventions,
    derived_rows,
    doubts,
    groups,
    items,
    long_tables,
    maps,
    orientation,
    pixels,
    roles,
    square,
    totals,
)
from pcaviewer.files.detect.finding import Detector


def _if_transposed(detector: Detector) -> Detector:
    return lambda draft: detector(draft) if draft.transposed else ()


def _unless_transposed(detector: Detector) -> Detector:
    return lambda draft: () if draft.transposed else detector(draft)


def _unless_images(detector: Detector) -> Detector:
    return lambda draft: () if draft.table.image_shape else detector(draft)


def _unless_placed(detector: Detector) -> Detector:
    return lambda draft: () if has_places(draft.table) else detector(draft)


_OF_CELLS_AND_ROLES: tuple[Detector, ...] = (
    conventions.brackets,
    conventions.dashes,
    conventions.magnitudes,
    conventions.flags,
    totals.summary_rows,
    maps.stage_positions,
    roles.column_roles,
    pixels.pixel_columns,
)
_OF_LAYOUT: tuple[Detector, ...] = (
    _unless_placed(orientation.samples_in_columns),
    orientation.other_blocks,
    _if_transposed(totals.summary_rows),
    _if_transposed(roles.column_roles),
    _if_transposed(pixels.pixel_columns),
    _unless_transposed(derived_rows.second_header),
    _unless_transposed(blocks.measurements_by_hand),
    _unless_transposed(blocks.outside_the_block),
    *map(_unless_transposed, annotations.DETECTORS),
    groups.unicode_forms,
    groups.case_slips,
    groups.typed_once,
    long_tables.long_table,
    _unless_transposed(derived_rows.subtotals),
    totals.doubtful_totals,
    items.shared_answers,
    doubts.mostly_unanalysed,
    square.nearly_a_matrix,
    doubts.aggregates,
)
DETECTORS = (*_OF_CELLS_AND_ROLES, *map(_unless_images, _OF_LAYOUT))
