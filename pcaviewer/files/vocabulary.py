"""Every word that the detectors know. A name is a hint, and the values are the evidence."""

import re

_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d])[._]+|[._]+(?=[^\W\d])|(?<=[a-z])(?=[A-Z])")


def spaced(name: str) -> str:
    """Programs write `LFQ intensity` as LFQ.intensity, LFQ_intensity or lfqIntensity."""
    return " ".join(_BETWEEN_WORDS.sub(" ", name).split())


class Words:
    """A pattern for whole names, in any capitals, and however their words are joined."""

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(pattern, re.IGNORECASE)

    def fullmatch(self, name: str) -> re.Match[str] | None:
        return self._pattern.fullmatch(name) or self._pattern.fullmatch(spaced(name))


# Names of columns that are not measurements

# Capitals are matched apart, since NO is a gas and "acid" or "lipid" no identifier.
IDENTIFIER = re.compile(
    r"(^|[\W_])((?i:id|code|serial|barcode|zip)|[Nn][or]\.?|NR|#)$|^(?i:id)[\W_]|[a-z](ID|Id|No)$"
    r"|^(?i:index|idx|unnamed: [\d.]+)$"
    r"|^(?i:(sample|subject|patient|participant|respondent|user)[ _]?(id|no|name|number|num)?)$"
    r"|(番号|コード|ＩＤ|№|[^\x00-\x7f]ID)$"
)
FIRST_COLUMN_OF_NAMES = Words("sample|id")
COUNTER_IF_ORDERED = Words(r"(row|obs|run|case|n|plot|trial)([ _]?(number|num))?")
KEY_IF_RISING = Words(
    r"(.*[\W_])?((row|object|record|case|user|sample|f|u|o)?id|key|index|idx|no|nr|num|number|record|stations?|sites?|row|obs)"
)
GROUP = Words(r"label|class|group|cluster|target|species|cultivar|batch|群|グループ|クラス")
DESIGN = Words(
    r"(judge|juge|panell?ist|assessor|taster|session|s[eé]ance|treatment|trt|traitement|block|bloc|rep|replicate"
    r"|repetition|plot|site|station|produ[ci]t|variety|genotype|condition|category|type|region|season|month|day|sex"
    r"|gender|labels|diagnosis|outcome|pr[eé]c[eé]dent|学年|性別|地点|処理区?|反復|品種|区分|月|日)"
    r"([ _.]?(no|nr|num|number|code))?"
)
COUNT_OR_RATING = Words(r"n .*|.*(rating|score|grade|quality|count|num|rooms|children|age|dose|level|数|点|評価|度).*")
DEGREES = Words(
    r"(.*[ _.]|decimal|location|gps)?(lat(itude)?|lon|lng|long(itude)?)([ _.(]+(deg\w*|dd|°|[nsew])\)?)?|[緯経]度.*"
)
MAP_GRID = Words(
    r"(utm|coord\w*|map|pos)[ _.]?[xyen]|[xy][ _.]?(utm|coord\w*|pos)|(utm[ _.]?)?(easting|northing)|[xy]座標"
)
LATITUDE, LONGITUDE = Words(r"(.* )?lat(itude)?( .*)?"), Words(r"(.* )?(lon|lng|long(itude)?)( .*)?")
_ERROR = (
    r"err(or)?|s\.?[de]\.?|sem|std(ev| dev| err)?|unc(ertainty)?|[12] ?(s|se|sd|σ|sigma)|±|\+/-|誤差|標準(偏差|誤差)"
)
ERROR_LAST = Words(rf"(?P<of>.+?)( |(?=[^\x00-\x7f])|(?=\())\(?({_ERROR})( ?[12]s)?\)?")
ERROR_FIRST = Words(rf"({_ERROR}|e) (?P<of>.+)")
SAMPLE_HEADING = Words(r"(sample|subject|patient|participant|respondent|user|試料|サンプル|検体|患者).*")
CODE = Words(r"(.* )?(code|id|no|iso\d?|fips)|.*(コード|番号)")
STAGE = Words(r"#?(stage ?|pixel ?)?[xy]([ _-]?(axis|pos(ition)?))?[ _/]*[(\[]?(nm|[µμu]m|mm|cm|m|km|px)?[)\]]?")
BARE_COORDINATE = Words("[xy]")
QUALITY_FLAG = Words(r".*(品質情報|均質番号|現象なし情報)|(.*[\W_])?(flags?|qc|qf|quality[ _]?(flag|code))")
SURVEY_TOOL = Words(r"response ?_?id|respondent ?_?id|start ?date|collector ?_?id|submitdate")
SURVEY_RECORD = Words(
    r"duration.*|progress|finished|status|lastpage|seed|q_\w*(score|duration)"
    r"|.*_(first|last) click|.*_page submit|.*_click count"
)

# Tables whose samples are in columns

AXIS = Words(
    r"(.*[\W_])?(wave ?(length|number)s?|wl|lambda|λ|nm|cm.?-1|cm⁻¹|1/cm|raman.?shift|ppm|2.?(theta|θ)|m/z|k?ev)"
    r"([\W_].*)?|.*(波長|波数|ラマンシフト).*"
)
UNNAMED = re.compile(r"row|V1|x|X")
MASS = Words(r"(.*[\W_])?m/?z(med)?([\W_].*)?")
FEATURES = Words(
    r"(.*[\W_])?(gene|protein|probe(set)?|transcript|otu|asv|tax(on|a|onomy)|feature|metabolite|compound|peptide|lipid"
    r"|mirna|ensembl|clade)s?(id|name|symbol)?([\W_].*)?|id_ref|.*(遺伝子|代謝物|タンパク質|化合物).*"
)
FEATURE_ID = Words(r"ENS[A-Z]*\d{6}.*|\w+_at|(z?otu|asv|gene)[_ ]?\d+|[kd]__.*|cg\d{8}|ILMN_\d+|hsa-.*|AT\dG\d+")
FEATURE_PROPERTY = Words(
    r"(.*[\W_])?(start|end|stop|length|width|chr|chrom\w*|pos|position|strand|gc|entrez\w*|m/?z|rt|ri|retention.*|mass|mw"
    r"|weight.*|charge|ccs|score|[pq].?val\w*|padj|fdr|log2?f\w*|fold.?change|basemean|total|cluster|id)([\W_].*)?"
)
SAMPLE = Words(r"(sample|subject|patient|control|ctrl|gsm|[sed]rr|rep|s|試料|サンプル|検体)[-_ .]?\d+")
DATA_FILE = Words(r".+\.(bam|sam|cram|mzml|mzxml|raw|wiff|cdf|cel|fastq|fq|spc|spa|jdx|txt|csv)\b.*")
QUANTITIES = (
    "lfq intensity|intensity corrected|abundances? .?normali[sz]ed.?|normali[sz]ed abundance|maxlfq intensity",
    "intensity|abundances?|(peak )?area|quantity|tpm|[fr]pkm|signal",
    "(peak )?height|ibaq|reads|(intensity |ms/ms |spectral )?counts?",
    "peptides|psms?|sequence coverage|detection pval|p.?value",
)
"""In the order in which an analyst would choose among them."""
_QUANTITY = "|".join(sorted(QUANTITIES, key=lambda words: "count" not in words))
QUANTITY_FIRST = Words(rf"((?:[a-z+ ]+ )?(?:{_QUANTITY}))[ _.:]+(?!count)\w.*")
QUANTITY_LAST = Words(rf".+?[ _.]((?:unique |total |avg_)?(?:{_QUANTITY}))")

# Long tables

VARIABLE_NAMES = Words(
    r"(.*[\W_])?(indicator|variable|item|parameter|analyte|measure|metric|element|series|trait|question|gene|compound"
    r"|species|feature|key)([\W_]?name)?|.*(項目|指標|品目)"
)
VALUES = Words(r"(obs_)?values?|result|wert|valeur|値|測定値")

# Answers

NO_ANSWER = Words(
    r"(do ?n[o'’]?t know|dk|refus(ed|al)|no (answer|response)|not (applicable|asked|stated|answered)|inapplicable|n/?a"
    r"|can[n'’o]*t (choose|say)|prefer not to (say|answer)|missing|wei(ß|ss) nicht|keine angabe|ne sait pas)(\W.*)?"
    r"|(わ|分)からない.*|無回答|非該当|不明|回答拒否|答えたくない"
)

# Headers

UNIT = re.compile(
    r"[(\[（].*[)\]）]|[-%‰°℃]|°[CF]|.{1,6}/.{1,6}|[kcmµμun]?[gmslLMV]|pp[mbt]|k?Pa|mmHg|K|h|min|years?|units?|単位|[人円個歳]"
    r"|(?i:(kilo|mega|giga|tera|peta|centi|milli)?(joule|watt|met(er|re)|gram|lit(er|re)|ton(ne)?)s?"
    r"|per ?cent|deg ?[CF]|hours|days)"
)
HEADING_OF_NAMES = re.compile(
    r"(?i)(samples?|id|name|label|class|group|wave\w*)([ _/(].*)?|(試料|サンプル|名前|波長)\D*"
)
"""Not split into words, since SampleA is a sample."""

# Rows that are not samples


def _row_name(pattern: str) -> Words:
    return Words(rf"({pattern})(:| ?[(\[].*)?")


TOTAL = _row_name(r"((grand|sub)[- ]?)?totals?|sum|summe|gesamt|somme|итого|[合総小总] *[計计]|計|総 *数|全 *[国体]")
MEAN = _row_name(r"mean|average|avg\.?|median|mittelwert|moyenne|(全国)?平均値?|中央値|標準偏差|standard deviation")
SPREAD = _row_name(
    r"s\.?[de]\.?|sem|st(d|dev|d\.? dev)\.?|variance|(%? ?(cv|rsd) ?%?)|range|count|n"
    r"|(min|max)(imum|\.)?|分散|標準誤差|最[大小]値?"
)
LIMIT = _row_name(r"lo[dq]|mdl|detection limit|limit of \w+|(検出|定量)(下限|限界)値?|基準値")
AGGREGATE = re.compile(
    r"(.*,)?(EU-?(15|25|27|28)(_\d{4})?|EA-?(12|17|18|19|20))|(European Union|Euro area|OECD)\b.*|World"
    r"|(High|Low|(Lower |Upper )?[Mm]iddle) income|Insgesamt|全国|世界"
)
