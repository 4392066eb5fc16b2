"""Scans, photos and screenshots. Recognition is slow, so the pictures are small."""

import io
import os
import struct
import subprocess
import sys
import threading
import zlib
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from reportlab.lib.utils import ImageReader
from support.office import HEIGHT, Pdf
from support.scans import picture, saved, scanned_pdf

import rowmill
from rowmill import limits
from rowmill.errors import InputError, LimitError, MissingExtraError, NoTableError
from rowmill.sources.formats import InputKind, kind_of_input, open_content
from rowmill.sources.lines import plain_document
from rowmill.sources.office.pdf.furniture import mark_furniture
from rowmill.sources.scans import page, recognition
from rowmill.sources.scans.engine import Letter
from rowmill.sources.scans.figures import with_figures
from rowmill.sources.scans.phrases import Phrase
from rowmill.sources.scans.words import Reading, words_of

HEADER = ["Boat", "Harbour", "Seats", "Price"]
BOATS = [
    ["Heron", "North Quay", "4", "1,250.00"],
    ["Grey Gull", "Old Mill", "12", "980.50"],
    ["Petrel", "South Bank", "1", "-75.25"],
    ["Tern", "Long Reach", "0", "2,400.10"],
]
FRAME = (0, 0, 330, 130)
XS = [20, 100, 190, 240, 310]


@pytest.fixture
def cache(own_cache):
    return own_cache / "scans"


@pytest.fixture
def recognitions(monkeypatch):
    """One entry for each page that is recognised."""
    calls, real = [], page.recognised
    monkeypatch.setattr(page, "recognised", lambda *arguments: calls.append(1) or real(*arguments))
    return calls


def printed(rows=BOATS, *, ruled=False, pdf=None):
    pdf = pdf or Pdf()
    if ruled:
        pdf.boxed(XS, 20, [HEADER, *rows], height=18)
    for at, row in enumerate([] if ruled else [HEADER, *rows]):
        pdf.row([24, 104, -230, -305], 32 + 18 * at, row, bold=not at)
    return pdf


def boats(rows=BOATS, *, ruled=False):
    return picture(printed(rows, ruled=ruled), FRAME)


def texts(document):
    return [line.text.split() for line in document.lines if line.text.strip() and not line.aside]


def holds(origin, x, y):
    """Whether the box is around this point, and no larger than a word."""
    is_small = max(origin.right - origin.left, origin.bottom - origin.top) < 100
    return is_small and origin.left < x < origin.right and origin.top < y < origin.bottom


@pytest.mark.parametrize(("kind", "ruled"), [("PNG", False), ("JPEG", True), ("WEBP", False), ("TIFF", True)])
def test_an_image_of_any_name_gives_its_table_and_says_that_it_was_recognised(opened, kind, ruled):
    table = opened("a.txt", saved(boats(ruled=ruled), kind))
    assert (table.columns, table.rows) == (HEADER, BOATS)
    assert any("recognised" in note for note in table.notes)
    assert holds(table.origins[0][0], 74, 93)


def test_rules_make_cells_of_wrapped_text(opened):
    pdf, rows = Pdf(), [["Heron", "North\nQuay", "4", "12.00"], ["Grey\nGull", "Old Mill", "", "9.50"]]
    pdf.boxed(XS, 20, [HEADER, *rows], height=32)
    document = open_content(saved(picture(pdf, FRAME)), "a.png")
    assert [[cell.text if cell else "" for cell in line.cells] for line in document.lines if line.cells][1:] == rows


@pytest.mark.parametrize("degrees", [3, -20, 90, 180, 272])
def test_a_skewed_or_turned_page_is_straightened_and_origins_are_on_the_picture_as_it_came(opened, degrees):
    image, spot = boats(), Image.new("L", (660, 260))
    ImageDraw.Draw(spot).rectangle((72, 91, 76, 95), 255)
    table = opened("a.png", saved(image.rotate(degrees, Image.BICUBIC, expand=True, fillcolor=255)))
    assert table.rows == BOATS
    assert holds(table.origins[0][0], *spot.rotate(degrees, expand=True).getbbox()[:2])


def test_a_photo_taken_aslant_in_uneven_light(opened):
    corners = np.float32([[0, 0], [660, 0], [660, 260], [0, 260]])
    aslant = cv2.getPerspectiveTransform(corners, np.float32([[30, 50], [690, 5], [700, 325], [20, 270]]))
    photo = cv2.warpPerspective(np.asarray(boats()), aslant, (720, 330), borderValue=255)
    assert opened("a.png", saved(Image.fromarray(np.uint8(photo * np.linspace(0.45, 0.95, 720))))).rows == BOATS


def test_origins_are_on_a_photo_as_its_orientation_shows_it(opened):
    tags = Image.Exif()
    tags[0x0112] = 6
    table = opened("a.jpg", saved(boats().rotate(90, expand=True), "JPEG", exif=tags))
    assert table.rows == BOATS
    assert holds(table.origins[0][0], 74, 93)


def with_dark_header(image):
    image.paste(ImageOps.invert(image.crop((40, 40, 620, 76))), (40, 40))
    return image


@pytest.mark.parametrize(
    "changed",
    [
        ImageOps.invert,
        with_dark_header,
        lambda image: Image.merge("LA", [Image.new("L", image.size), ImageOps.invert(image)]),
        lambda image: Image.fromarray(np.asarray(image).astype(np.uint16) * 200 + 5_000),
        lambda image: image.resize((400, 158), Image.LANCZOS),
    ],
    ids=["dark mode", "dark header", "transparent", "16 bits", "small"],
)
def test_other_grounds_and_sizes(opened, changed):
    table = opened("a.png", saved(changed(boats())))
    assert (table.columns, table.rows) == (HEADER, BOATS)


def test_lone_dashes_are_cells_and_dust_is_none(opened):
    rows = [[*row[:2], seats, row[3]] for row, seats in zip(BOATS, "4-1-", strict=True)]
    image = boats(rows)
    for x, y in ((380, 92), (640, 128), (170, 200)):
        ImageDraw.Draw(image).rectangle((x, y, x + 1, y + 1), 0)
    assert opened("a.png", saved(image)).rows == rows


def test_tick_boxes_are_read(opened):
    image = boats([[*row[:2], "", row[3]] for row in BOATS])
    for at in range(4):
        box = 430, 83 + 36 * at, 448, 101 + 36 * at
        ImageDraw.Draw(image).rectangle(box, outline=0, width=2)
        if at % 2:
            ImageDraw.Draw(image).line([box[:2], box[2:], (box[2], box[1]), (box[0], box[3])], 0, 2)
    assert [row[2] for row in opened("a.png", saved(image)).rows] == list("☐☒☐☒")


def test_blocks_side_by_side_are_read_in_turn(opened):
    names = "Alder Birch Cedar Hazel Larch Maple Oak Pine Rowan Spruce Walnut Yew".split()
    pdf, rows = Pdf(), [[name, str(11 * at + 3)] for at, name in enumerate(names)]
    for at, (left, right) in enumerate(zip(rows[:6], rows[6:], strict=True)):
        pdf.row([20, -130, 170, -280], 24 + 16 * at, [*left, *right])
    assert texts(open_content(saved(picture(pdf, FRAME)), "a.png")) == rows


def test_a_tiff_has_pages_which_can_be_chosen_and_are_reported(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)
    first, *others = (boats(rows) for rows in (BOATS[:2], BOATS[2:3], BOATS[3:]))
    tiff, told = saved(first, "TIFF", save_all=True, append_images=others), []
    document = open_content(tiff, "a.tif", pages="1,3", progress=lambda *state: told.append(state))
    assert [words[0] for words in texts(document) if words != HEADER] == ["Heron", "Grey", "Tern"]
    assert told == [("recognising", done, 2) for done in range(3)]
    assert document.locate(len(document.source) - 1, 0, 1).page == 3


@pytest.mark.parametrize(
    ("heads", "is_scan", "aside"),
    [
        (("Harbour Office", "Harbcur Office"), True, "page header"),
        (("Harbour Office", "Harbcur Office"), False, ""),
        (("District I", "District II"), True, ""),
    ],
)
def test_a_running_head_may_be_misread_by_a_letter(heads, is_scan, aside):
    pages = [plain_document(f"{head}\n{row[0]}").lines for head, row in zip(heads, BOATS, strict=False)]
    mark_furniture(pages, is_scan=is_scan)
    assert pages[1][0].aside == aside


def mixed_pdf():
    pdf, scan = (
        pypdfium2.PdfDocument(printed(BOATS[:2]).saved()),
        pypdfium2.PdfDocument(scanned_pdf([boats(BOATS[2:])])),
    )
    pdf.import_pages(scan)
    pdf.save(stream := io.BytesIO())
    scan.close()
    pdf.close()
    return stream.getvalue()


def test_a_scanned_page_among_others_joins_their_table_with_origins_in_points(opened, recognitions):
    table = opened("a.pdf", mixed_pdf())
    assert table.rows == BOATS
    assert len(recognitions) == 1
    assert any("1 page (2) was recognised" in note for note in table.notes)
    assert table.origins[2][0].page == 2
    assert holds(table.origins[2][0], 37, 46)


def over_a_scan(write):
    pdf = Pdf()
    pdf.canvas.setPageSize(FRAME[2:])
    pdf.canvas.drawImage(ImageReader(boats()), *FRAME)
    pdf.canvas.translate(0, FRAME[3] - HEIGHT)
    pdf.canvas.addLiteral("3 Tr")  # Invisible text.
    write(pdf)
    return pdf.saved()


def test_a_text_layer_is_taken_at_its_word_unless_ocr_is_asked_for():
    data = over_a_scan(lambda pdf: printed([["Hcron", *row[1:]] for row in BOATS], pdf=pdf))
    layer = open_content(data, "a.pdf")
    assert (texts(layer)[1][0], layer.confidence) == ("Hcron", None)
    assert "--ocr" in layer.notes[0]
    assert texts(open_content(data, "a.pdf", ocr=True))[1][0] == "Heron"


def test_a_line_stamped_on_a_scan_does_not_hide_it(opened):
    assert opened("a.pdf", over_a_scan(lambda pdf: pdf.text(20, 125, "Received today"))).rows == BOATS


def test_recognition_can_be_turned_off_and_is_refused_where_it_means_nothing(recognitions):
    assert "skipped 1 page" in open_content(mixed_pdf(), "a.pdf", ocr=False).notes[0]
    with pytest.raises(InputError, match="needs text recognition"):
        open_content(saved(boats()), "a.png", ocr=False)
    with pytest.raises(InputError, match="ocr can be chosen only in a PDF or an image"):
        open_content(b"a,b", "a.csv", ocr=True)
    assert not recognitions


def test_a_smudged_word_is_less_sure_than_the_rest():
    image, box = boats(), (548, 118, 596, 140)
    image.paste(image.crop(box).filter(ImageFilter.GaussianBlur(2.6)), box)
    document = open_content(saved(image), "a.png")
    place, line = next((at, text) for at, text in enumerate(document.source) if "Grey" in text)
    start = line.index("Grey")
    assert document.confidence(place, len(line) - 1, len(line)) < 0.85
    assert document.confidence(place, start, start + 4) > 0.95


def reading(text, top=0, confidence=1.0, solid=None):
    solid = np.ones((20, 14 * len(text)), bool) if solid is None else solid
    letters = [Letter(one, 14 * at + 7, confidence) for at, one in enumerate(text)]
    return Reading(Phrase(solid * np.uint8(255), solid, 0, top), letters)


@pytest.mark.parametrize(("others", "wanted"), [("12345", "0"), ("ABABA", "O")])
def test_a_lone_o_is_a_zero_only_among_figures(others, wanted):
    first = with_figures([reading(text, 30 * at) for at, text in enumerate("O" + others)])[0]
    assert (first.text, first.confidence < 0.9) == (wanted, wanted == "0")


@pytest.mark.parametrize(("bottom", "wanted"), [(20, "1.5"), (24, "1,5")])
def test_a_point_that_hangs_below_the_line_is_a_comma(bottom, wanted):
    solid = np.zeros((24, 42), bool)
    solid[:20, 2:12] = solid[:20, 30:40] = solid[17:bottom, 19:23] = True
    assert [word.text for word in words_of(reading("1.5", confidence=0.8, solid=solid), 20)] == [wanted]


def test_a_word_with_more_shapes_than_letters_is_doubtful():
    solid = np.tile(np.arange(42) % 14 < 12, (20, 1))
    assert [words_of(reading(text, solid=solid), 20)[0].confidence < 0.5 for text in ("BC", "BAC")] == [True, False]


def test_a_correction_does_not_recognise_the_page_again(opened, recognitions, cache):
    data = saved(boats())
    opened("a.png", data)
    assert opened("b.png", data, examples=[{"name": "Heron", "cost": "1,250.00"}]).rows[1] == ["Grey Gull", "980.50"]
    assert len(recognitions) == 1
    (kept,) = cache.iterdir()
    kept.write_bytes(kept.read_bytes()[:40])
    assert opened("a.png", data).rows == BOATS
    os.utime(kept, (0, 0))
    opened("a.png", data)
    assert len(recognitions) == 3


def test_a_cache_that_cannot_be_written_does_no_harm(opened, cache):
    cache.write_text("a file")
    assert opened("a.png", saved(boats())).rows == BOATS


def test_no_more_pictures_are_held_than_there_are_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    made = []
    scan = recognition.Scan(lambda: made.append(1) or (np.full((9, 9), 255, np.uint8), (1, 1)))
    pages = recognition.recognised_pages(((number, scan) for number in range(1, 30)), b"", 29, None)
    assert max(len(made) - number for number, _ in pages) <= 2
    assert len(made) == 29


def test_an_interrupt_stops_the_pages_at_work_and_leaves_no_thread(cache):
    def pages():
        yield 1, recognition.Scan(lambda: (np.asarray(boats()), (1, 1)))
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        list(recognition.recognised_pages(pages(), b"", 2, None))
    assert set(threading.enumerate()) <= before
    assert not cache.exists()


def test_without_the_extra_one_line_names_it(opened, monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda name: None)
    for name, data in (("a.png", saved(boats())), ("a.pdf", scanned_pdf([boats()]))):
        with pytest.raises((MissingExtraError, NoTableError), match=r"^[^\n]*pip install 'rowmill\[ocr\]'$"):
            opened(name, data)
    assert any("rowmill[ocr]" in note for note in opened("a.pdf", mixed_pdf()).notes)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF"])
@pytest.mark.parametrize("share", [0.002, 0.5])
def test_a_damaged_image_is_refused(opened, kind, share):
    data = saved(boats(), kind)
    with pytest.raises(InputError, match="damaged"):
        opened(f"a.{kind}", data[: max(16, round(share * len(data)))])


def test_a_picture_with_no_text_is_refused(opened):
    clouds = cv2.resize(np.random.default_rng(0).integers(0, 255, (30, 40), np.uint8), (640, 480))
    for image in (
        Image.fromarray(clouds),
        Image.new("L", (300, 200), 255),
        Image.new("L", (1, 1)),
        Image.new("1", (900, 2)),
    ):
        with pytest.raises(NoTableError, match="no text was recognised"):
            opened("a.png", saved(image))


@pytest.mark.parametrize("side", [9_500, 100_000])
def test_too_many_pixels_are_refused_before_they_are_unpacked(opened, side):
    data = saved(Image.new("L", (1, 1)))
    head = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(LimitError, match="80 million pixels"):
        opened("a.png", data[:12] + head + struct.pack(">I", zlib.crc32(head)) + data[33:])


def test_the_limit_holds_for_a_picture_in_a_pdf(opened, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1_000)
    with pytest.raises(LimitError, match="pixels"):
        opened("a.pdf", scanned_pdf([boats()]))


def test_what_only_starts_like_an_image_is_text_and_a_phone_s_own_format_says_what_to_do():
    assert {kind_of_input(text, "") for text in (b"BMW 320 1994\n" * 4, b"GIF89a is a format")} == {InputKind.TEXT}
    with pytest.raises(InputError, match="save it as JPEG"):
        rowmill.tabulate(b"\0\0\0\x18ftypheic" + bytes(20))


def test_the_engine_s_own_code_and_the_network_are_never_used(tmp_path):
    """That code would load ONNX Runtime with its telemetry on, and may download."""
    program = """
import sys, rowmill
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit("the network is used"))
print(len(rowmill.tabulate(sys.argv[1])), "rapidocr" in sys.modules)
"""
    Path(path := tmp_path / "a.png").write_bytes(saved(boats()))
    assert subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True).stdout == "4 False\n"
