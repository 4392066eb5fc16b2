"""Pictures of pages, as a scanner or a screen would give them."""

import io
import random

import pypdfium2
from PIL import Image

from support.office import Pdf

DPI = 144


def picture(pdf: Pdf, box=(0, 0, 595, 842)) -> Image.Image:
    """A part of the first page, given in points. A point is two pixels."""
    document = pypdfium2.PdfDocument(pdf.saved())
    whole = document[0].render(scale=DPI / 72, grayscale=True).to_pil()
    part = whole.crop([edge * DPI // 72 for edge in box])
    document.close()
    return part


def saved(image: Image.Image, kind: str = "PNG", **options) -> bytes:
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def scanned_pdf(images) -> bytes:
    first, *others = images
    return saved(first, "PDF", save_all=True, append_images=others, resolution=DPI, quality=85)


def ledger(seed: int) -> Image.Image:
    """A page of 30 made-up payments."""
    chance, pdf = random.Random(seed), Pdf()
    for at in range(31):
        payee = chance.choice(["Harbour dues", "Rope and tackle", "Diesel", "Paint"])
        row = [f"{seed * 30 + at:05}", payee, f"{chance.uniform(1, 900):.2f}"] if at else ["Entry", "Payee", "Amount"]
        pdf.row([60, 160, -420], 80 + 20 * at, row, bold=not at)
    return picture(pdf)
