from pathlib import Path

import ecpe_fast

ANGRY = "The hotel added a cleaning fee without telling us, so I left angry."


def test_the_table_and_the_page_equal_the_api(cli, model_path):
    texts, days = [ANGRY, "A box.", ANGRY], ["2026-01-05", "2026-01-09", "2026-02-01"]
    rows = "".join(f'{day},"{text}"\n' for day, text in zip(days, texts, strict=True))
    Path("in.csv").write_text(f"Day,text\n{rows}")
    model = ecpe_fast.load(model_path)
    names = {"by_name": "day", "model_name": model_path.name}
    report = ecpe_fast.Report(model.predict_many(texts), by=days, model=model, **names)
    command = [model_path, "in.csv", "--by", "day"]
    assert cli("themes", *command).out == f"{report}\n"
    assert "day 2026-01: 2 texts" in str(report)
    cli("themes", *command, "-o", "themes.csv", "--html", "one.html")
    cli("predict", *command, "--html", "two.html")
    assert Path("themes.csv").read_bytes() == report.to_csv().encode()
    assert (
        Path("one.html").read_bytes() == Path("two.html").read_bytes() == report.to_html().encode()
    )


def test_a_missing_column_is_named_before_any_output(refused, model_path):
    Path("in.csv").write_text("stars,text\n1,Hello.\n")
    assert "'stars'" in refused("predict", model_path, "in.csv", "--by", "star", "--html", "p.html")
    assert "add --html" in refused("predict", model_path, "in.csv", "--by", "stars")
    assert not Path("p.html").exists()
