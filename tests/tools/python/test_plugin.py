"""The mark `shmsim`, as a user's pytest run shows it."""

import sys
import xml.etree.ElementTree as xml

TESTS = """
    import pytest

    @pytest.fixture
    def only_in_a_pe():
        return os.environ["SHMSIM_PE"]

    @pytest.mark.shmsim(pes=2, chip="910C")
    @pytest.mark.parametrize("word", ["a b; $c"])
    def test_passes(pe, only_in_a_pe, word, tmp_path):
        assert (str(pe.rank), pe.size, word) == (only_in_a_pe, 2, "a b; $c")
        assert torch.npu.get_device_name().startswith("Ascend910_93")
        (tmp_path / "own").touch(exist_ok=False)

    @pytest.mark.shmsim(pes=2)
    def test_fails_in_one_pe(pe):
        assert pe.rank == 0, "the second is wrong"
        dist.barrier()

    @pytest.mark.shmsim(pes=1)
    def test_has_a_finding():
        launches.fill(torch.empty(4, device="npu"), 0, count=400)

    @pytest.mark.shmsim(pes=1)
    def test_skips():
        pytest.skip("not today")

    @pytest.mark.shmsim(pes=1, chek=True)
    def test_has_a_misspelt_option():
        pass

    def test_lacks_the_mark(pe):
        pass
"""


def test_each_outcome_reaches_the_report(script):
    run = script.run(TESTS, sys.executable, "-m", "pytest", "--junitxml=report.xml")
    cases = xml.parse(script.path.with_name("report.xml")).iter("testcase")
    told = {case.attrib["name"]: [(each.tag, each.text or "") for each in case] for case in cases}
    assert run.status == 1
    assert told.pop("test_passes[a b; $c]") == []
    for name, (tag, words) in {
        "test_fails_in_one_pe": ("failure", ["in PE 1", "the second is wrong"]),
        "test_has_a_finding": ("failure", ["[out-of-bounds]", "count=400"]),
        "test_skips": ("skipped", ["not today"]),
        "test_has_a_misspelt_option": ("failure", ["--chek"]),
        "test_lacks_the_mark": ("error", ["needs the mark"]),
    }.items():
        ((kind, text),) = told.pop(name)
        assert kind == tag and all(word in text for word in words), name
    assert not told
