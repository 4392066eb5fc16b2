"""The CPU time of PyMuPDF4LLM on the whole PDFs, as a multiple of rowmill's. Neither is given a scan to recognise."""

import os
from statistics import median

import rowmill
from benchmarks.common import parser, show, timed, whole_files

if __name__ == "__main__":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Its layout model loads ONNX Runtime.
    import pymupdf
    import pymupdf4llm

    def by_peer(file):
        return pymupdf4llm.to_markdown(pymupdf.open(stream=file.data), use_ocr=False)

    def by_rowmill(file):
        return rowmill.tabulate(file, ocr=False)

    options = parser(__doc__).parse_args()
    files = [file for _, file in whole_files(options.data / "dev", ["whole-pdfs"])][: options.first]
    for job in (by_peer, by_rowmill):  # Neither is charged for loading its models.
        job(files[0])
    ours, theirs = ([timed(job, file)[1] for file in files] for job in (by_rowmill, by_peer))
    ratios = [other / own for own, other in zip(ours, theirs, strict=True)]
    header = ["Files", "rowmill, seconds", "PyMuPDF4LLM", "Ratio", "Median ratio", "Least ratio"]
    show(
        "Whole PDFs",
        header,
        [[len(files), sum(ours), sum(theirs), sum(theirs) / sum(ours), median(ratios), min(ratios)]],
    )
