"""Write the generated samples into resources/samples. They are seeded, so a new run gives the same files."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

FOLDER = Path(__file__).parents[1] / "resources" / "samples"


def cloud() -> pd.DataFrame:
    random = np.random.default_rng(4)
    size = random.standard_normal(120)
    width = 2.6 + 0.62 * size + 0.5 * random.standard_normal(120)
    return pd.DataFrame({"width": width, "height": 5 + 1.6 * size}).round(3)


def noise() -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(12).standard_normal((100, 2)) * [0.25, 1], columns=["x", "y"]).round(4)


def spectra() -> pd.DataFrame:
    """Mixtures of three made-up substances, each row with its own offset and gain, as scatter gives."""
    random = np.random.default_rng(2)
    wavelengths = np.arange(1100, 2500, 8)
    bands = [
        [(1450, 55, 0.7), (1940, 60, 1.0)],
        [(1210, 30, 0.3), (1730, 28, 0.8), (2310, 35, 0.9)],
        [(1510, 40, 0.4), (2100, 70, 0.9)],
    ]
    pure = np.array(
        [sum(height * np.exp(-0.5 * ((wavelengths - at) / width) ** 2) for at, width, height in own) for own in bands]
    )
    amounts = np.repeat([[0.5, 0.25, 0.25], [0.38, 0.37, 0.25], [0.38, 0.24, 0.38]], 20, axis=0) + random.normal(
        0, 0.025, (60, 3)
    )
    values = (amounts @ pure + 0.00015 * (wavelengths - 1000)) * random.normal(1, 0.15, (60, 1)) + random.normal(
        0.3, 0.07, (60, 1)
    )
    frame = pd.DataFrame(
        values + random.normal(0, 0.001, values.shape), columns=[f"{w} nm" for w in wavelengths]
    ).round(4)
    frame.insert(0, "blend", np.repeat(["A", "B", "C"], 20))
    frame.insert(0, "sample", [f"S{i + 1:02d}" for i in range(60)])
    return frame


def line() -> pd.DataFrame:
    random = np.random.default_rng(1)
    x = random.normal(5, 0.5, 100)
    return pd.DataFrame({"x": x, "y": 3 * x + 2 + random.standard_normal(100)}).round(4)


def counts() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Libraries of unequal depth, in three batches that differ more than the two conditions do. With their sheet."""
    random, genes = np.random.default_rng(5), 1200
    sheet = pd.DataFrame({"library": [f"lib{i + 1:02d}" for i in range(18)], "condition": ["control", "treated"] * 9})
    sheet["batch"] = np.repeat(["day 1", "day 2", "day 3"], 6)
    treated = np.outer(random.normal(0, 1, genes) * (random.random(genes) < 0.12), sheet["condition"] == "treated")
    batches = np.repeat(random.normal(0, 0.3, (genes, 3)), 6, axis=1)
    means = np.exp(random.normal(4.5, 1.5, (genes, 1)) + treated + batches + random.normal(0, 0.5, 18))
    frame = pd.DataFrame(
        random.poisson(means * random.gamma(40, 1 / 40, means.shape)),
        columns=[f"aligned/{name}.bam" for name in sheet["library"]],
    )
    frame.insert(0, "gene", [f"gene{i + 1:04d}" for i in range(genes)])
    return frame, sheet


def metabolites() -> pd.DataFrame:
    """Each sample is diluted by its own factor. Ten features differ in the cases, and faint ones are read as 0."""
    random, case = np.random.default_rng(9), np.arange(40) % 2
    effect = np.where(np.arange(80) % 8 == 3, random.choice([-0.7, 0.8], 80), 0)
    values = np.exp(
        random.normal(9, 1.3, 80)
        + np.outer(case, effect)
        + random.normal(0, 0.25, (40, 80))
        + random.normal(0, 0.6, (40, 1))
    )
    names = [
        f"M{mass}T{time}"
        for mass, time in zip(
            np.sort(random.choice(np.arange(90, 600), 80, replace=False)), random.integers(30, 700, 80), strict=True
        )
    ]
    frame = pd.DataFrame(np.where(values < 500, 0, values), columns=names).round(1)
    frame.insert(0, "group", np.where(case, "case", "control"))
    frame.insert(0, "sample", [f"U{i + 1:02d}" for i in range(40)])
    return frame


def species() -> pd.DataFrame:
    """Made-up plants in 45 plots. Each likes one level of moisture, and is favoured or harmed by grazing."""
    random = np.random.default_rng(7)
    moisture, grazed = random.uniform(0, 10, 45).round(1), random.permutation(45) % 2
    optimum, width = np.sort(random.uniform(-1, 11, 28)), random.uniform(1.6, 3.2, 28)
    response = -0.5 * ((moisture[:, None] - optimum) / width) ** 2 + np.outer(grazed - 0.5, random.normal(0, 1.5, 28))
    counted = random.negative_binomial(3, 3 / (3 + random.lognormal(1.0, 1.0, 28) * np.exp(response)))
    plots = {"plot": [f"P{i + 1:02}" for i in range(45)], "grazing": np.array(["fenced", "grazed"])[grazed]}
    return pd.DataFrame(plots | {f"sp{j + 1:02}": counted[:, j] for j in range(28)})


def survey() -> pd.DataFrame:
    """Three made-up ways of life, each with its favourite answers."""
    random = np.random.default_rng(3)
    life = random.integers(3, size=240)
    answers = {
        "home": ("city centre", "suburb", "countryside"),
        "commute": ("bicycle", "train", "car"),
        "shopping": ("online", "supermarket", "market stall"),
        "holiday": ("abroad", "seaside", "camping"),
        "news": ("phone", "television", "newspaper"),
        "pet": ("no pet", "cat", "dog"),
    }
    frame = pd.DataFrame({"respondent": [f"R{i + 1:03d}" for i in range(240)]})
    for (question, choices), loyalty in zip(answers.items(), (0.75, 0.65, 0.5, 0.4, 0.3, 0.45), strict=True):
        typical = np.where(random.random(240) < loyalty, life, random.integers(3, size=240))
        frame[question] = np.array(choices)[typical]
    return frame


def ratings() -> pd.DataFrame:
    """Made-up staff rate twelve statements on three topics. Two are worded in reverse, and one site pays less."""
    random = np.random.default_rng(6)
    topics = (
        ("fair pay", "good benefits", "regular raises", "underpaid"),
        ("helpful team", "trusted team", "friendly team", "left alone"),
        ("new skills", "good training", "clear career", "varied tasks"),
    )
    factory = np.arange(300) % 2
    feelings = random.multivariate_normal(np.zeros(3), 0.3 + 0.7 * np.eye(3), 300) - np.outer(factory, [0.7, 0, 0])
    frame = pd.DataFrame({"respondent": [f"R{i + 1:03d}" for i in range(300)]})
    frame["site"] = np.array(["office", "factory"])[factory]
    for feeling, items in zip(feelings.T, topics, strict=True):
        for item in items:
            weight = random.uniform(0.7, 0.95) * (-1 if item in ("underpaid", "left alone") else 1)
            frame[item] = np.clip(3.2 + weight * feeling + random.normal(0, 0.7, 300), 1, 5).round().astype(int)
    return frame


def process() -> pd.DataFrame:
    """A made-up plant's daily readings follow its load and the weather. For three days, one sensor reads too high."""
    random, days = np.random.default_rng(8), 240
    causes = random.standard_normal((days, 2))
    for day in range(1, days):
        causes[day] = 0.6 * causes[day - 1] + 0.8 * causes[day]
    sensors = {
        "feed (t/h)": (40, 3, 1, 0),
        "power (kW)": (310, 20, 0.95, 0.2),
        "pressure (kPa)": (520, 15, 0.9, -0.1),
        "steam (t/h)": (12, 1, 0.8, -0.5),
        "vibration (mm/s)": (3, 0.3, 0.9, 0),
        "air (°C)": (18, 4, 0, 1),
        "coolant (°C)": (27, 2, 0.3, 0.9),
        "outlet (°C)": (64, 2, 0.5, 0.8),
    }
    frame = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=days).strftime("%Y-%m-%d")})
    for name, (mean, spread, *weights) in sensors.items():
        frame[name] = mean + spread * (causes @ weights + random.normal(0, 0.3, days))
    frame.loc[170:172, "pressure (kPa)"] += 40
    return frame.round(2)


def tablet_map() -> pd.DataFrame:
    """Grains of two substances in a third, as a stage would scan them."""
    random, shifts = np.random.default_rng(11), np.arange(400, 1680, 20)
    y, x = 5 * np.indices((24, 32)).reshape(2, -1)
    amounts = []
    for count, radius in ((5, 17), (9, 8)):
        centres = random.uniform((5, 5), (150, 110), (count, 2))
        nearest = np.hypot(x[:, None] - centres[:, 0], y[:, None] - centres[:, 1]).min(axis=1)
        amounts.append(1 / (1 + np.exp((nearest - radius) / 2.5)))
    amounts = [amounts[0] * (1 - amounts[1]), amounts[1], (1 - amounts[0]) * (1 - amounts[1])]
    bands = [[(860, 1.0), (1240, 0.6), (1610, 0.9)], [(560, 1.0), (1330, 0.8)], [(480, 0.5), (1090, 0.7), (1380, 0.3)]]
    pure = [sum(height * np.exp(-(((shifts - at) / 32) ** 2)) for at, height in each) for each in bands]
    counts = random.poisson(60 + 700 * np.transpose(amounts) @ pure + np.outer(x / 4, shifts / 1000))
    frame = pd.DataFrame(counts, columns=[f"{shift} cm-1" for shift in shifts])
    return pd.concat([pd.DataFrame({"X (µm)": x, "Y (µm)": y}), frame], axis=1)


def sunset() -> Image.Image:
    random = np.random.default_rng(7)
    y, x = np.mgrid[0:1:320j, 0:1.5:480j]
    horizon = 0.62
    mirrored = np.where(y < horizon, y, horizon - 1.3 * (y - horizon))
    ripple = np.repeat(random.normal(0, 1, (160, 1)), 2, axis=0) * (y >= horizon)
    distance = np.hypot(x - 0.92 + 0.035 * ripple, (mirrored - 0.5) * np.where(y < horizon, 1, 0.45))
    stops, colours = [0, 0.25, 0.48, horizon], np.array([[70, 28, 52], [160, 52, 50], [228, 96, 40], [244, 140, 40]])
    sky = np.dstack([np.interp(mirrored, stops, channel) for channel in colours.T])
    streaks = np.clip(np.sin(34 * mirrored + 1.6 * np.sin(3.1 * x) + x) * np.sin(2.3 * x + 9 * mirrored) - 0.35, 0, 1)
    sky *= 1 - streaks[..., None] * [0.4, 0.42, 0.1]
    sky += np.exp(-((distance / 0.25) ** 2))[..., None] * [40, 55, 4]
    sun = np.clip((0.062 - distance) / 0.006, 0, 1)[..., None]
    picture = sky * (1 - sun) + sun * [255, 214, 84]
    picture *= np.where(y < horizon, 1, 0.72 - 0.7 * (y - horizon) + 0.04 * ripple)[..., None] ** [1, 1, 0.3]
    ridge = (
        horizon
        - 0.16 * np.exp(-(((x - 0.12) / 0.3) ** 2))
        - 0.07 * np.exp(-(((x - 1.5) / 0.2) ** 2))
        + 0.006 * np.sin(27 * x)
    )
    land = (np.clip((y - ridge) / 0.004, 0, 1) * (y < horizon + 0.004))[..., None]
    return Image.fromarray(np.clip(picture * (1 - land) + land * [38, 20, 32], 0, 255).round().astype(np.uint8))


def face(smiling: bool, random: np.random.Generator) -> Image.Image:
    """Drawn faces that differ in their mouth, their light, their hair and their width."""
    y, x = np.mgrid[-1.2:1.2:48j, -1:1:40j]
    light, fringe, width, curve = random.normal((0, -0.55, 0.76, 1.3 if smiling else -1.0), (0.16, 0.07, 0.02, 0.2))

    def inside(distance: np.ndarray, softness: float = 0.12) -> np.ndarray:
        return np.clip((1 - distance) / softness + 0.5, 0, 1)

    skin = 0.75 + light * x
    skin *= 1 - 0.7 * np.clip((fringe + 0.25 * x**2 - y) / 0.12 + 0.5, 0, 1)
    skin *= 1 - 0.85 * inside(np.hypot((np.abs(x) - 0.3) / 0.13, (y + 0.13) / 0.09), 0.6)
    skin *= 1 - 0.25 * inside(np.hypot(x / 0.07, (y - 0.15) / 0.14), 0.9)
    skin *= 1 - 0.85 * inside(np.hypot((x / 0.44) ** 3, (y - 0.56 + curve * (x**2 - 0.06)) / 0.09), 0.6)
    head = inside(np.hypot(x / width, y / 1.05))
    levels = 255 * (head * skin + (1 - head) * 0.45) + random.normal(0, 2, x.shape)
    return Image.fromarray(np.clip(levels, 0, 255).round().astype(np.uint8))


def write_faces() -> None:
    random = np.random.default_rng(11)
    for mood in ("sad", "smiling"):
        (FOLDER / "faces" / mood).mkdir(parents=True, exist_ok=True)
        for number in range(1, 21):
            face(mood == "smiling", random).save(FOLDER / "faces" / mood / f"{number:02d}.png", optimize=True)


if __name__ == "__main__":
    (FOLDER / "counts").mkdir(exist_ok=True)
    frames = {
        "cloud": cloud(),
        "noise": noise(),
        "synthetic-spectra": spectra(),
        "tablet-map": tablet_map(),
        "line": line(),
        "metabolites": metabolites(),
        "species": species(),
        "survey": survey(),
        "ratings": ratings(),
        "process": process(),
    }
    for name, frame in (frames | dict(zip(("counts/counts", "counts/samples"), counts(), strict=True))).items():
        frame.to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")
    write_faces()
    sunset().save(FOLDER / "sunset.png", optimize=True)
