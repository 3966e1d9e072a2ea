"""Writing cards for Anki: a tab-separated file, and a package whose notes keep their ids."""

import io
import zlib
from collections.abc import Sequence
from pathlib import Path

from tutor.core.formats import anki
from tutor.core.formats.anki import Note
from tutor.store import files
from tutor.store.records import Records

MODEL_ID = 1_724_113_907  # Anki updates a note only while its type stays the same


def export(home: Records, name: str, notes: Sequence[Note], when: float) -> tuple[Path, Path]:
    """Write both files, and give their paths. Anki updates only notes older than `when`."""
    import genanki

    template = {"name": "Card", "qfmt": "{{Front}}", "afmt": "{{FrontSide}}<hr id=answer>{{Back}}"}
    model = genanki.Model(
        MODEL_ID,
        "Tutor",
        fields=[{"name": "Front"}, {"name": "Back"}],
        templates=[template],
        css=".card { font: 20px/1.5 sans-serif; }",
    )
    deck_id = 2**32 + zlib.crc32(name.encode())  # the same at each export, and never Anki's own 1
    deck = genanki.Deck(deck_id, name)
    for note in notes:
        guid = genanki.guid_for(name, note.id)
        deck.add_note(genanki.Note(model, [note.front, note.back], tags=note.slugs, guid=guid))
    table = home.export("flashcards.tsv", anki.tsv(notes).encode())
    packed = io.BytesIO()
    with files.writing(home.folder):
        genanki.Package(deck).write_to_file(packed, timestamp=when)
    return table, home.export("flashcards.apkg", packed.getvalue())
