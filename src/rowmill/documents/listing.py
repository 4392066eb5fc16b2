"""The table that some records make: their headings and slots as fields, without the junk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from rowmill.documents.aligning import Slot, align
from rowmill.documents.asides import TITLE, places_of, reasons_for
from rowmill.documents.casting import Written
from rowmill.documents.cutting import slot_fields
from rowmill.documents.headings import heading_slots
from rowmill.documents.keys import keyed
from rowmill.documents.outline import RULE, Entry, Outline
from rowmill.documents.parts import Part
from rowmill.documents.roles.kinds import LineRole
from rowmill.documents.roles.network import Judgement
from rowmill.documents.scoring import evidence_of, expected_share, row_scores
from rowmill.documents.sorting import data_slots
from rowmill.documents.tables.header_model import header_chance
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.lists.punctuation import bullet_end
from rowmill.sources.lines import Document
from rowmill.text.captions import is_bare_caption
from rowmill.text.excerpts import joined

_SURELY_ASIDE = 0.6
_SENTENCE_END = re.compile(r"[.!?…。！？]['\"”’)»]?$")
_ENTRY_START = re.compile(r"\W?\d|\S{1,30}(?: \S{1,30}){0,3}?(?:[.:：]\s|\s[-–—(]|--|\t)|[^\Wa-z]{3,30}[ ,]")
_RUNNING_SHARE = 0.65
_LONGEST_NAME_WORDS = 4
_PROSE_LENGTH = 110  # Characters: two sentences or a long one.
_BETWEEN_NAMES = re.compile(r"\s*(?:\t|\s\s|[|;,:()]|\s[-–—/]\s)\s*")
_SURE_OF_A_HEADER = 0.8  # To lose a record is worse than to leave a header among the rows.


@dataclass
class Listing:
    document: Document
    written: Written
    judgement: Judgement
    outline: Outline

    @property
    def entries(self) -> list[Entry]:
        return self.outline.entries

    @cached_property
    def slots(self) -> list[Slot]:
        """Asides that most records have are buttons and captions, which help to align the rest."""
        aside = self.judgement.roles[:, LineRole.ASIDE].tolist()
        records = [entry.parts for entry in self.entries]
        data = [[part for part in parts if aside[part.at] < _SURELY_ASIDE] or parts for parts in records]
        with_asides = sum(len(parts) > len(own) for parts, own in zip(records, data, strict=True))
        slots = align(keyed(records if 2 * with_asides > len(records) else data), self.judgement)
        for slot in slots:
            for row, parts in slot.parts.items():
                slot.parts[row] = [part for part in parts if aside[part.at] < _SURELY_ASIDE] or parts
        return slots

    @cached_property
    def headings(self) -> list[Slot]:
        return heading_slots(self.outline, self.judgement)

    @cached_property
    def content(self) -> list[Slot]:
        return data_slots(self.slots, len(self.entries), self.judgement)

    @property
    def is_prose(self) -> bool:
        """Whether the records are only paragraphs, with no bullet, number or rule to make items of them."""
        firsts = [entry.parts[0] for entry in self.entries]
        is_marked = any(RULE.fullmatch(line.text) for line in self.written.lines[firsts[0].at : firsts[-1].at])
        plain = [not (part.lines[0].item or bullet_end(part.text)) and _is_paragraph(part.text) for part in firsts]
        is_long = median(len(part.text) for part in firsts) > _PROSE_LENGTH
        return is_long and not is_marked and sum(plain) > len(plain) / 2

    def draft(self, header: bool | None = None) -> Draft:
        """`header` says whether the line above the records, or else the first record, names the columns."""
        fields = self._fields()
        first = self.entries[0].parts[0]
        named_by = None
        if header is not False and len(self.content) == 1:
            above = [first.at - 1] if first.at and self.judgement.roles[first.at - 1].argmax() < LineRole.START else []
            named_by = next((at for at in [*above, first.at] if self._names(at, fields, header, at == first.at)), None)
        if named_by == first.at and len(self.entries) > 1:
            rest = replace(self, outline=replace(self.outline, entries=self.entries[1:]))
            return rest._drafted(rest._fields(), named_by)
        return self._drafted(fields, named_by)

    def _names(self, at: int, fields: Sequence[DraftField], forced: bool | None, is_record: bool) -> list[str]:
        """The line cut into one name for each field, if it is a header."""
        text = self.written.lines[at].text.strip(" \t|#")
        own = _own(fields)
        if not forced and len(text.split()) > _LONGEST_NAME_WORDS * len(own):
            return []
        rows = [
            [cell and cell.text for cell in row]
            for row in zip(*(field.cells[is_record:30] for field in own), strict=True)
        ]
        for names in ([name for name in _BETWEEN_NAMES.split(text) if name], text.split()):
            if len(names) == len(own) and (forced or (len(own) > 1 and header_chance(names, rows) > _SURE_OF_A_HEADER)):
                return names
        return [text] if forced and is_record else []

    def _fields(self) -> list[DraftField]:
        count, fields = len(self.entries), []
        for slot in self.headings:
            is_title = len({parts[0].at for parts in slot.parts.values()}) < 2 and len(slot.parts) == count
            fields += [
                replace(own, spare=own.spare or is_title)
                for own in slot_fields(slot, count, Role.HEADING, self.judgement)
            ]
        usual = [slot for slot in self.content if 2 * len(slot.parts) > count]
        caption = None
        for slot in filter(lambda slot: slot.parts, self.slots):
            if slot in self.content:
                own = slot_fields(slot, count, Role.TEXT, self.judgement, usual == [slot])
                own[0].caption = own[0].caption or caption
            else:
                texts = [
                    joined(part.excerpt for part in slot.parts[row]) if row in slot.parts else None
                    for row in range(count)
                ]
                own = [DraftField(texts, spare=True, caption=slot.key)]
            labels = set(own[0].texts)
            caption = labels.pop().strip(" :：") if len(labels) == 1 and is_bare_caption(own[0].texts[0]) else None
            fields += [replace(field, spare=True) for field in own] if caption else own
        return fields

    def _drafted(self, fields: list[DraftField], named_by: int | None) -> Draft:
        parts: list[Part] = [
            part for slot in (*self.headings, *self.content) for own in slot.parts.values() for part in own
        ]
        used = {
            at
            for part in {part.at: part for part in parts}.values()
            for at in range(part.at, part.at + len(part.lines))
        }
        lines = self.written.lines
        reasons = reasons_for(lines, used, self.document)
        titles = [
            line.text.strip(" \t#=*") for line in lines[: min(used)] if TITLE in map(reasons.get, places_of(line))
        ]
        titles += [field.texts[0] for field in fields if field.role == Role.HEADING and field.spare and field.texts]
        notes = list(self.document.notes)
        if named_by is not None:
            for field, name in zip(_own(fields), self._names(named_by, fields, True, True), strict=False):
                field.header = name
            reasons |= dict.fromkeys(places_of(lines[named_by]), "header")
        score = expected_share(evidence_of(self.judgement, self.entries, self.content, fields))
        draft = Draft(
            fields, score, row_scores(score, self.judgement, self.entries, fields), titles[-1] if titles else None,
            titles[::-1], notes, self.document.locate, self.document.source, reasons,
        )  # fmt: skip
        return draft.of_rows(sorted({row for slot in self.content for row in slot.parts}))


def _is_paragraph(text: str) -> bool:
    """Sentences, mostly in lower case, that do not start with a number or with a term and its mark."""
    words = text.split()[:_PROSE_LENGTH]
    is_running = sum(not word[0].isupper() and not word[0].isdigit() for word in words) > _RUNNING_SHARE * len(words)
    return is_running and bool(_SENTENCE_END.search(text[-3:])) and not _ENTRY_START.match(text)


def _own(fields: Sequence[DraftField]) -> list[DraftField]:
    return [field for field in fields if field.role == Role.TEXT and not field.spare]
