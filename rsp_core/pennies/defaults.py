"""Defaults, limits and file names. The command's help shows them, so this imports nothing."""

TURNS = 500
WIN_IF_EQUAL = 0.75
WIN_IF_DIFFERENT = 0.25
PAIRS = 20
MODEL = "one_trial"
PAUSE = 0.5
SURROGATES = 999
STARTS = 48
FOLDS = 5
ALPHA = 0.05
ROLES = "matcher", "non-matcher"

# The page, the workbook and the netCDF file, and then the workbook's sheets as CSV.
ANALYSIS_FILES = (
    *("report.html", "analysis.xlsx", "analysis.nc"),
    *("summary.csv", "conditions.csv", "group.csv"),
)
FIT_FILES = "fit.html", "fit.xlsx", "fit.nc", "estimates.csv", "comparison.csv"
METHODS_VERSION = 2  # Raise it when the same trials give other results.

MAX_TRIALS = 10_000_000
MAX_CONDITIONS = 20
MAX_UNITS = 100_000  # Players × conditions.
MIN_SURROGATES, MAX_SURROGATES = 99, 99_999
