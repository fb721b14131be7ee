import subprocess

import processing
import pytest
from letters import letter_text, submit
from plans import ROOT, pad
from qgis.core import QgsProcessingException


def test_the_letter_from_the_toolbox(tmp_path):
    review = submit(tmp_path / "a.gpkg", [pad(30)], project_number="24-118")
    given = {"REVIEW": str(review), "SIGNER": "Village engineer", "OUTPUT": str(tmp_path / "sent.docx")}
    processing.run("stormwater:exportletter", given)
    assert letter_text(tmp_path / "sent.docx") == letter_text(review)
    assert ("Sincerely,\nVillage engineer" in letter_text(review), "24-118" in letter_text(review)) == (True, True)
    with pytest.raises(QgsProcessingException, match="YYYY-MM-DD"):
        processing.run("stormwater:exportletter", given | {"LETTER_DATE": "soon"})


@pytest.mark.parametrize(("version", "marker"), [(1, "398.5 ft"), (2, "Withdrawn")])
def test_an_older_releases_review_gives_a_letter_and_numbered_sheets(tmp_path, version, marker):
    review = ROOT / f"tests/fixtures/review-v{version}.gpkg"
    before = review.read_bytes()
    for algorithm in ("exportletter", "exportreport"):
        pdf = processing.run(f"stormwater:{algorithm}", {"REVIEW": str(review), "OUTPUT": str(tmp_path / "a.pdf")})
        text = subprocess.run(["pdftotext", pdf["OUTPUT"], "-"], capture_output=True, text=True, check=True).stdout
        assert all(words in " ".join(text.split()) for words in (marker, "Accepted by the reviewer"))
    assert "1" in text.split("\f")[-2].split("\n")
    assert review.read_bytes() == before
