"""Downloads, against a loopback server."""

import hashlib
import io
import zipfile
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from utils import corpora, settings
from utils.cli import app
from utils.corpora import downloads
from utils.corpora.downloads import UnreachableError, fetch, register
from utils.errors import CourseError


def spam_file():
    return register()["sms_spam"].files[0]


def cached_files():
    return [path for path in settings.cache_folder().rglob("*") if path.is_file()]


def test_a_corpus_is_downloaded_once(server):
    first, second = corpora.load_sms_spam(), corpora.load_sms_spam()
    assert server.requests == ["/sms_spam/spam.csv"]
    assert first.size == "laptop" and first.test.equals(second.test)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((403, b"Forbidden", 9), "HTTP 403"),
        ((200, b"<html>Wi-Fi login</html>", 24), "원본과 다릅니다"),
        ((200, b"v1,v2\n", 5000), "끊겼습니다"),
        ((200, b"", 0), "원본과 다릅니다"),
    ],
)
def test_a_bad_answer_is_explained_and_never_cached(server, fault, cause):
    server.faults.append(fault)
    with pytest.raises(CourseError, match=cause) as raised:
        corpora.load_sms_spam()
    assert spam_file().url in str(raised.value)
    assert str(spam_file().path_in(settings.cache_folder())) in str(raised.value)
    assert cached_files() == []
    assert corpora.load_sms_spam().size == "laptop"


def test_a_download_that_stalls_is_not_taken_for_no_connection(server, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.5)
    server.faults, server.stall = [(200, b"v1,v2\n", 5000)], 1.5
    with pytest.raises(CourseError, match="끊겼습니다"):
        corpora.load_sms_spam()


def test_a_failed_secure_connection_is_not_taken_for_no_connection(server):
    plain_http = spam_file().url.replace("http:", "https:")
    with pytest.raises(CourseError, match="인증서"):
        fetch(replace(spam_file(), url=plain_http))


def test_an_interrupted_download_can_be_repeated(server, monkeypatch):
    def press_ctrl_c(self, amount=1):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("tqdm.tqdm.update", press_ctrl_c)
        fetch(spam_file())
    assert cached_files() == []
    assert fetch(spam_file()).read_bytes() == server.files["/sms_spam/spam.csv"]


def test_a_damaged_cache_is_fetched_again(server):
    fetch(spam_file()).write_bytes(b"half a fi")
    assert fetch(spam_file()).read_bytes() == server.files["/sms_spam/spam.csv"]


@pytest.mark.parametrize(
    "checksum",
    # What `git hash-object` and md5sum print for "hello\n".
    ["git-blob:ce013625030ba8dba906f756967f9e9ca394464a", "md5:b1946ac92492d2347c6235b4d2611184"],
)
def test_other_kinds_of_checksum(server, checksum):
    with pytest.raises(CourseError, match="원본과 다릅니다"):
        fetch(replace(spam_file(), checksum=checksum))
    server.files["/sms_spam/spam.csv"] = b"hello\n"
    assert fetch(replace(spam_file(), checksum=checksum)).read_bytes() == b"hello\n"


def test_offline_laptop_goes_on_with_the_sample_under_a_banner(offline, capsys):
    corpus = corpora.load_sms_spam()
    banner = capsys.readouterr().err
    assert corpus.name == "SMS Spam (sample)"
    assert spam_file().url in banner and str(settings.cache_folder()) in banner


def test_offline_full_stops(offline, monkeypatch):
    monkeypatch.setenv("DLNLP_SIZE", "full")
    with pytest.raises(UnreachableError, match="직접 받으려면"):
        corpora.load_sms_spam()


def test_size_sample_asks_for_nothing(server, monkeypatch):
    monkeypatch.setenv("DLNLP_SIZE", "sample")
    assert corpora.load_nsmc().size == "sample" and not corpora.prepare_nltk_chunker()
    assert server.requests == []


def test_without_its_models_the_nltk_chunker_says_so(offline, capsys):
    assert not corpora.prepare_nltk_chunker()
    assert "maxent_ne_chunker_tab.zip" in capsys.readouterr().err


def test_nltk_runs_from_downloaded_zips(real_data, server, monkeypatch):
    import nltk

    source, files = register()["nltk_chunker"], []
    for file in source.files:
        own = fetch(file)
        with io.BytesIO() as packed:
            with zipfile.ZipFile(packed, "w") as archive:
                for path in own.rglob("*"):
                    archive.write(path, path.relative_to(own.parent))
            content = own.read_bytes() if own.is_file() else packed.getvalue()
        server.files[f"/{file.folder}/{file.file_name}"] = content
        files.append(replace(file, checksum=f"sha256:{hashlib.sha256(content).hexdigest()}"))
    monkeypatch.setitem(register(), "nltk_chunker", replace(source, files=tuple(files)))
    monkeypatch.delenv("DLNLP_DATA")
    monkeypatch.setattr(nltk.data, "path", [])

    assert corpora.prepare_nltk_chunker() and len(server.requests) == 3
    tree = nltk.ne_chunk(nltk.pos_tag(["She", "lives", "in", "Boston"]))
    assert nltk.tree2conlltags(tree)[-1] == ("Boston", "NNP", "B-GPE")


def test_the_command_gets_every_file_and_goes_on_after_a_failure(server):
    server.faults.append((403, b"", 0))
    command = ["download", "--no-models"]
    first = CliRunner().invoke(app, command)
    larger = sum(len(source.files) for source in register().values() if source.only_full)
    assert "SMS Spam" in str(first.exception)
    assert len(cached_files()) == len(server.files) - larger - 1
    assert CliRunner().invoke(app, command, env={"DLNLP_SIZE": "full"}).exit_code == 0
    assert len(cached_files()) == len(server.files)


def test_the_register_has_an_address_a_checksum_and_a_credit_for_everything():
    digits = {"sha256": 64, "git-blob": 40, "md5": 32}
    for source in downloads.register().values():
        assert source.credit and source.licence
        for file in source.files:
            algorithm, digest = file.checksum.split(":")
            assert file.url.startswith("https://") and len(digest) == digits[algorithm]
