"""What the reader accepts. Each limit is checked before the memory for it is taken."""

SMALLEST_SIDE = 8
LARGEST_SIDE = 64
MOST_CLASSES = 256
MOST_ROWS = 2_000_000
MOST_PIXELS = 1_000_000_000
MOST_LINES = 2 * MOST_ROWS + 2_000  # some exports put an empty line after every row
MOST_TITLE_LINES = 5_000
LONGEST_LINE = 1_000_000  # characters
LONGEST_TEXT = 200  # characters in a label or an id
MOST_BYTES = 10_000_000_000  # of one file, unpacked
MOST_BLANKS = 100_000_000  # characters in lines that hold nothing
MOST_MEMBERS = 300  # files in an archive or a folder that might hold data, pictures apart
MOST_PICTURES = 500_000
MOST_PICTURE_BYTES = 200_000_000

FEWEST_PIXELS = SMALLEST_SIDE**2
SIDES = f"from {SMALLEST_SIDE} × {SMALLEST_SIDE} to {LARGEST_SIDE} × {LARGEST_SIDE}"


def most_rows(side: int) -> int:
    return min(MOST_ROWS, MOST_PIXELS // side**2)
