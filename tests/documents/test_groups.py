"""Where a heading's reach ends, and where a record does."""

from rowmill import tabulate

STOCK = """\
# Flour

## Wheat

- Plain: £1.20
- Strong: £1.60

## Rye

- Dark: £2.40
- Light: £2.20

# Flakes

- Oats: £1.90
- Barley: £1.70
"""
CHAT = """\
Ilse: Is the wheel turning today
Tobias: Not until the sluice is clear
Mira: I can bring a rake
Tobias: That would help a lot
Ilse: Shall we meet at the bridge
Mira: The gate is nearer
Mira: And it is out of the wind
Tobias: The gate it is
Ilse: I will bring the tea
Tobias: See you both there
"""


def test_a_heading_ends_the_subheadings_before_it():
    assert [row[:3] for row in tabulate(text=STOCK).rows[3:5]] == [["Flour", "Rye", "Light"], ["Flakes", None, "Oats"]]


def test_speakers_who_take_turns_are_values_and_not_a_records_keys():
    assert tabulate(text=CHAT).rows == [line.split(": ") for line in CHAT.splitlines()]
