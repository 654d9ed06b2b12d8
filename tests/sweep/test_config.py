import pytest

from rsp_core.sweep.config import read_config

CLEAN = """\
sweeps:
  onset:  # ε is the learning rate
    memory: [20, 80]
    epsilon: 0.001
    payoffs: [2, 1, 1]
    agents: 1000
    duration: 40000
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "my.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_config(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace("0.001", "1e-3"),
        CLEAN.replace("0.001", "'1e-3'"),
        CLEAN.replace("0.001", "1/1000"),
        CLEAN.replace("1000", "1e3").replace("40000", "40_000"),
        CLEAN.replace("[20, 80]", "[020, 80.0]"),
        CLEAN.replace("[20, 80]", "[20, {from: 80, to: 80}]"),
        CLEAN.replace("[2, 1, 1]", "2,1,1"),
        CLEAN.replace("agents: 1000", "<<: {agents: 1000}"),
    ],
)
def test_other_ways_to_write_the_same_config(read, content):
    assert read(content).sweeps["onset"].grid == read(CLEAN).sweeps["onset"].grid


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "    memory: 5\n", 'line 8.*duplicate key "memory"'),
        (CLEAN + CLEAN.removeprefix("sweeps:\n"), 'duplicate key "onset"'),
        (CLEAN + CLEAN.replace("onset", "Onset").removeprefix("sweeps:\n"), "onset 2 times"),
        (CLEAN.replace("memory", "memroy"), "sweep onset.*'memroy'. Did you mean 'memory'"),
        (CLEAN.replace("sweeps", "sweep"), "'sweep'. Did you mean 'sweeps'"),
        (CLEAN.replace("    agents: 1000\n", ""), "lacks the key 'agents'"),
        (CLEAN.replace("0.001", ".nan"), "epsilon must be a number.*nan"),
        (CLEAN.replace("0.001", "0,001"), "epsilon must be a number.*'0,001'"),
        (CLEAN.replace("[20, 80]", "[]"), "memory.*at least one"),
        (CLEAN.replace("[20, 80]", "[20, 80"), "line 4.*from line 3"),
        (CLEAN.replace("    agents", "\tagents"), "line 6"),
        (CLEAN.replace("onset", "../onset"), "plain file name.*'../onset'"),
        (CLEAN.replace("onset", "'a b'"), "plain file name"),
        (CLEAN.replace("onset", "1.50"), "in quotes"),
        (CLEAN + "    trajectories: maybe\n", "trajectories must be true or false, but is 'maybe'"),
        (CLEAN + "    discard: 40000\n", "discard.*40000"),
        (CLEAN + "    move: spock\n", "move.*spock"),
        (CLEAN + "results: out/{x}\n", "results.*braces"),
        (CLEAN.replace("[2, 1, 1]", "{matirx: [[1]]}"), "Did you mean 'matrix'"),
        (CLEAN.replace("ε", "é").encode("latin-1"), "UTF-8"),
        (CLEAN + "    theory: maybe\n", "theory must be true or false"),
        (CLEAN.replace("80]", "200000]") + "    theory: true\n", "fluctuations.*100,000"),
        (CLEAN.replace("epsilon:", "epsilon_ratio:").replace("20,", "2,"), "memory 2.*has none"),
        (CLEAN + "onsets: {Onset: {memory: 5, payoffs: [1, 1, 1]}}", "onset 2 times"),
        ("onsets: {a: {memory: 0, payoffs: [1, 1, 1]}}", "onset a: memory must be"),
        ("onsets: {a: {memory: 5, payoffs: [1, 1, 1], form: exact}}", "form.*'exact'"),
        ("onsets: {a: {memory: 5, payoffs: [1, 1, 1], seed: 1}}", "unknown key 'seed'"),
        ("results: here", "lacks the key 'sweeps'"),
        ("sweeps: {}", "sweeps must be a mapping"),
        ("sweeps: {onset: }", "the sweep must be a mapping"),
        ("", "the config must be a mapping"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(read, content, message):
    with pytest.raises(ValueError, match=rf"my\.yaml.*{message}"):
        read(content)
