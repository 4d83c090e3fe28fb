"""A sentence for each keyword, by topic, for `--help` and for Python’s `help`. A control’s label is too short."""

from pcaviewer.base.language import mark

TOPICS = {
    "analysis": {
        "scale": mark(
            "Choose how the variables are scaled. A table is standardised by default, and none only centres it."
        ),
        "components": mark(
            "Keep this many components. By default the real ones are kept, and variance keeps the fewest that "
            "explain 80 % of the variance."
        ),
        "transforms": mark(
            "Add a step, such as log10, before the analysis. Steps run in order and replace a project’s, and none"
            " removes them."
        ),
        "kind": mark("Apply the usual steps and scaling for this kind of data."),
        "missing": mark(
            "Choose how gaps are treated. By default, incomplete rows are dropped if that loses at most 10 % of "
            "the rows; otherwise the gaps are filled."
        ),
        "keep_undetected": mark("Keep variables that are below their limit in over 80 % of the rows."),
        "rotate": mark("Turn the kept axes so that each variable loads mainly on one."),
        "flip": mark("Reverse the sign of a component: 2 is PC2, and RC2 the second rotated one."),
        "distance": mark(
            "Map the rows by this distance, which gives principal coordinates. The variables are then not scaled."
        ),
        "correlation": mark("Choose the correlations. Polychoric ones suit ratings with few or skewed answers."),
        "cases": mark("Give the sample size behind a matrix of correlations or covariances."),
        "convention": mark("Divide variances by n − 1 or by n, as this program does."),
        "alpha": mark("Set the share of ordinary rows that may pass each outlier limit by chance."),
        "robust": mark("Fit without the outliers, so that even a cluster of them cannot hide."),
        "clusters": mark("Add Ward’s clusters of the kept scores as a group column."),
        "same_unit": mark("Say whether all variables have one unit. The advice on scaling follows this."),
        "purpose": mark(
            "Say whether the PCA is to look at the data, to reduce it, or to feed a later step. The advice "
            "follows this."
        ),
        "name_axis": mark("Name an axis, as in 1=size. Tables for programs keep PC1."),
    },
    "columns": {
        "exclude": mark("Leave this column out of the analysis."),
        "include": mark("Analyse this column, although it would be left out."),
        "group": mark("Use this column as groups, and colour the points by it."),
        "label": mark("Label the points with this column."),
        "as_categories": mark("Treat the numbers in this column as names of categories."),
        "exclude_rows": mark("Leave out rows by their numbers, such as 3,7,10-12."),
        "omit": mark("Leave out a row by its label. The second row labelled A is “A #2”."),
        "where": mark(
            "Keep the rows that meet a condition, such as rock=granite or depth>=10. Conditions replace a "
            "project’s, and none removes them."
        ),
        "subject": mark("Name the column of subjects that have several rows, or say none. It is found by default."),
        "batch": mark("Name the column of batches, or say none. It is found by default."),
        "time": mark("Name the column of times that order the rows, or say none. It is found by default."),
        "weights": mark("Name the column of row weights, or say none. By default, one that the file declares is used."),
        "named_groups": mark("Name selections of rows by giving the row numbers for each name."),
        "column_names": mark("Give columns the names that figures and reports should show."),
        "group_names": mark("Rename groups by giving, for each column, a name for each of its values."),
    },
    "reading": {
        "sheet": mark("Read the workbook’s sheet of this name."),
        "table": mark("Read this one of several tables in a file, counted from 1."),
        "encoding": mark("Read text in this encoding, such as utf-8 or cp932."),
        "delimiter": mark("Split lines at this character. You can also write tab or space."),
        "decimal": mark("Read numbers with this decimal mark."),
        "skip_rows": mark("Skip this many lines above the table."),
        "header_rows": mark("Take this many rows as the header, or 0 if there is none."),
        "na": mark("Read this spelling as a gap, such as 9999 or -200."),
        "find_codes": mark("Read an impossible code, such as -999, as a gap."),
        "estimates": mark("Read “(3)” as an estimate of 3, not as −3."),
        "dash_is_zero": mark("Read “-” as zero, not as a gap."),
        "magnitudes": mark("Read “1.5M” as 1,500,000."),
        "flags": mark("Read “12.3 )” as 12.3 with a flag."),
        "below_limit": mark(
            "Read “<5” as half the column’s highest limit, as half of each cell’s own limit, or as missing."
        ),
        "non_detects": mark("Read this spelling, such as “n.d.”, as a value below the limit."),
        "transpose": mark("Swap rows and columns, because the samples are in columns."),
        "block": mark("Analyse the block of columns whose names share this part."),
        "measurements": mark("Add this column to the block of measurements."),
        "annotations": mark("Take this column out of the block of measurements."),
        "pivot": mark("Make a long table wide. Name its two columns as NAMES,VALUES."),
        "square": mark("Say what a square table holds."),
        "answers": mark(
            "Give the order of worded answers, such as low<middle<high. The word none leaves them as text."
        ),
        "spectrum": mark("Treat the variables as a spectrum."),
        "axis_unit": mark("Give the unit of a spectrum whose variables are named by bare numbers."),
        "image_shape": mark(
            "Read each row as an image, such as 28x28 (width first) or 32x32x3. The word none reads a plain table."
        ),
        "fill_down": mark("Repeat each group’s name down over the blank cells below it."),
        "merge_groups": mark("Merge groups whose names differ only in capitals."),
        "keep_totals": mark("Keep rows such as Total and Mean."),
        "as_is": mark("Read the table as it stands, and only suggest other readings."),
        "sample_sheet": mark("Add the columns of this sample sheet, but never as variables."),
        "key": mark("Join the sample sheet by this column of sample names."),
        "memory": mark(
            "Keep a table on disk if it needs more gigabytes than this. The default is half of the free memory."
        ),
    },
    "figures": {
        "axes": mark("Show these two components on the horizontal and the vertical axis."),
        "colour_by": mark("Colour the points by this column."),
        "shape_by": mark("Shape the markers by this column."),
        "size_by": mark("Size the markers by this column."),
        "marker_size": mark("Multiply the size of the markers by this factor."),
        "opacity": mark("Set how opaque the markers are, up to 1."),
        "group_colours": mark("Give, for each column, the colour of each group as #rrggbb."),
        "group_order": mark("Give, for each column, its groups from first to last."),
        "labels": mark("Write labels beside the points, if there is a label column."),
        "label_count": mark("Label this many points, the most extreme first."),
        "label_rows": mark("Label only the rows that have these labels."),
        "label_offsets": mark("Give, for each label, how far right and down it lies from its point."),
        "show_excluded": mark("Draw the excluded rows too."),
        "thumbnails": mark("Draw rows that are images as small pictures."),
        "ellipses": mark("Draw an ellipse for each group, around its data or around its mean."),
        "ellipse_level": mark("Set the level of the ellipses, such as 0.95."),
        "ellipses_by": mark("Draw the ellipses for the groups of colour or of shape."),
        "hotelling": mark("Draw Hotelling’s ellipse. Points outside it are unusually far from the centre."),
        "join": mark("Join the points in order of time, or else of the rows."),
        "supplementary": mark("Draw unused numeric columns as arrows."),
        "significant_arrows": mark("Draw only those arrows of unused columns whose adjusted p is at most 0.05."),
        "state_test": mark("State the test of the whole table on the figure."),
        "verdict_angles": mark("Add to the verdict how many degrees each true axis may lie from the fitted one."),
        "unrotated": mark("Show the axes as they were before rotation."),
        "stretch": mark("Fill the frame, so that the two axes have different scales."),
        "x_min": mark("Start the horizontal axis at this value."),
        "x_max": mark("End the horizontal axis at this value."),
        "y_min": mark("Start the vertical axis at this value."),
        "y_max": mark("End the vertical axis at this value."),
    },
    "views": {
        "biplot": mark(
            "Scale the biplot to show distances between rows, correlations between variables, or both alike."
        ),
        "map_scaling": mark("Scale a correspondence map to show its rows, its columns, or both alike."),
        "probe": mark("Show estimated values at the pointer when the project is opened in the window."),
        "loading_kind": mark("Choose which numbers the figure of loadings shows."),
        "bar_component": mark("Draw the bars of the loadings for this component."),
        "scree": mark("Draw the scree plot with eigenvalues or with shares of the variance."),
        "third_axis": mark("Show this component on the third axis of the 3D scores."),
        "yaw_degrees": mark("Turn the 3D scores by this many degrees."),
        "pitch_degrees": mark("Tilt the 3D scores by this many degrees."),
        "plate": mark("Put this view on the plate, which holds up to six on one page."),
        "shown_step": mark("Show this step in the figure of the steps, counted from 1."),
        "compare_part": mark("Compare the scalings by their results, by the variables’ spread, or by both."),
        "pinned": mark("Compare with these settings, given by the keys transforms, scale and missing."),
        "shown_axis": mark("Show this component in figures of a single axis."),
        "box_variable": mark("Draw the groups’ box plot for this variable in place of the scores."),
        "as_volcano": mark("Show all variables as a volcano plot in the figure of the groups."),
        "cluster_display": mark("Choose how the figure of the clusters shows them."),
        "heatmap_variables": mark("Show this many variables in the heat map."),
        "heatmap_order": mark("Order the samples in the heat map by group or by the tree."),
        "time_by": mark("Draw the trend against this column."),
        "first_variable": mark("Put this variable on the horizontal axis of the figure of two variables."),
        "second_variable": mark("Put this variable on the vertical axis of the figure of two variables."),
        "free_aspect": mark("Stretch the figure of two variables to fill its frame, which bends the right angle."),
        "turn_line": mark("Draw a line through the two variables, with the points projected on it."),
        "line_degrees": mark("Turn the line through the two variables to this angle."),
        "noise_draws": mark("Overlay the PC1 of this many new samples of pure noise."),
        "rebuilt_variable": mark("Show this variable in the figure of the reconstruction."),
        "first_component": mark("Start the eigenimages at this component."),
        "rebuilt_row": mark("Rebuild this row beside the eigenimages."),
        "augment_strength": mark("Set how strongly the colours of an image’s variants are shifted."),
        "augment_seed": mark("Draw an image’s variants with this random seed."),
        "augment_form": mark("Shift the colours by √λ, or by λ as Krizhevsky et al. do."),
    },
    "page": {
        "width_mm": mark("Make the page this many millimetres wide."),
        "height_mm": mark("Make the page this many millimetres high."),
        "fit_height": mark("Fit the height of the page to the figure."),
        "dpi": mark("Give a PNG file this many pixels to the inch."),
        "font": mark("Set the text in this font."),
        "point_size": mark("Set the text at this size, in points."),
        "title": mark("Put this title above the figure."),
        "legend": mark("Choose where the legend stands."),
        "greyscale": mark("Tell groups apart by shape and shade, for print without colour."),
        "grid": mark("Draw a grid behind the data."),
        "notes": mark("Print notes and warnings on the figure. The caption has them either way."),
        "verdicts": mark("Print verdicts on the figure. The caption has them either way."),
        "blank_below": mark("Leave loadings below this size blank in the table for a paper."),
        "explorer_columns": mark(
            "Put this column in the interactive page. By default it has the label and whatever groups the points,"
            " and none leaves all out."
        ),
        "explorer_values": mark("Put the variables’ values in the interactive page."),
    },
}
SENTENCES = {name: sentence for topic in TOPICS.values() for name, sentence in topic.items()}
