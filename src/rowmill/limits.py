"""Every stated limit. Input past one is refused with a `LimitError`, never cut short."""

MB = 1_000_000

# Lists
LIST_BYTES = 500 * MB
LIST_LINES = 5_000_000
LINE_CHARACTERS = 100_000
COLUMNS = 1_000

# Pages
PAGE_BYTES = 50 * MB
PAGE_DEPTH = 5_000
PAGE_ELEMENTS = 1_000_000
TABLE_CELLS = 5_000_000

# Fetching
FETCH_SECONDS = 30
FETCH_REDIRECTS = 10
FETCH_RETRIES = 2

# Stored files
WRAPPER_BYTES = 10 * MB
EXAMPLE_FILE_BYTES = 50 * MB
