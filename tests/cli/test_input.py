import pytest

RIDGE = "curve ridge-random --lam 1 --format csv"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--alpha 2", [2]),
        ("--alpha=0.5,1,2", [0.5, 1, 2]),
        ("--alpha 0.5, 1 , 2", [0.5, 1, 2]),
        ("--alpha ' [0.5, 1 2,] '", [0.5, 1, 2]),
        ("--ALPHA = 1E1", [10]),
        ("—α 3", [3]),
        ("--alpha 0:0.4:5", [0, 0.1, 0.2, 0.3, 0.4]),
        ("--alpha 2 : 0 : 3", [2, 1, 0]),
        ("--alpha 0,0.1:100:4:LOG", [0, 0.1, 1, 10, 100]),
        ("--alpha 1e−2:1e+0:3log", [0.01, 0.1, 1]),
    ],
)
def test_values_as_people_type_them(qlearn, typed, meant):
    assert qlearn(f"{RIDGE} {typed}").column("alpha") == pytest.approx(meant, rel=1e-15)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("-0.3", [-0.3]), ("−0.3", [-0.3]), ("-.5, -1", [-0.5, -1]), ("-1:1:5", [-1, -0.5, 0, 0.5, 1])],
)
def test_negative_values(qlearn, typed, meant):
    assert qlearn(f"curve --eta {typed} --alpha 1 Max_Stability --format CSV").column("eta") == meant


def test_lists_span_a_grid_with_alpha_fastest(qlearn):
    run = qlearn("curve gibbs --alpha 1,2 --eta 0,0.5 --rho 3,4 --format csv")
    assert run.column("alpha") == [1, 2] * 4
    assert run.column("rho") == [3, 3, 4, 4] * 2
    assert run.column("eta") == [0] * 4 + [0.5] * 4


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "give a command"),
        ("cruve gibbs", "did you mean 'curve'"),
        ("curve", "MODEL is missing"),
        ("curve gibs --alpha 1", "did you mean 'gibbs'"),
        ("curve gibbs", "needs the parameter alpha"),
        ("curve gibbs --alhpa 1", "did you mean 'alpha'"),
        ("curve gibbs --alpha 1 --kappa 1", "did you mean 'stability'"),
        ("curve gibbs --alpha 1 --lam 1", "no parameter or option 'lam'"),
        ("curve gibbs --alpha 1 --fromat csv", "did you mean 'format'"),
        ("curve gibbs --alpha 1 --format cvs", "did you mean 'csv'"),
        ("curve gibbs --alpha 1 --trials 3", "option of simulate"),
        ("curve gibbs --alpha 1 --loss hinge", "belongs to erm"),
        ("curve gibbs --alpha -1", "alpha = -1 is not allowed"),
        ("curve gibbs --alpha nan", "alpha = nan"),
        ("curve gibbs --alpha 1 --eta -1.5", "eta = -1.5"),
        ("curve gibbs --alpha --rho 1", "--alpha needs a value"),
        ("curve gibbs --alpha 1 --format", "--format needs a value"),
        ("curve gibbs --alpha one", "'one' is not understood"),
        ("curve gibbs --alpha 1 --alpha 2", "twice"),
        ("curve ridge-msse --alpha 1 --lam 1 --lambda 2", "twice"),
        ("curve gibbs --alpha 1:5", "START:STOP:COUNT"),
        ("curve gibbs --alpha 0:1:0.1", "count of points"),
        ("curve gibbs --alpha 0:1:1e12", "count of points"),
        ("curve gibbs --alpha 0:inf:3", "must be finite"),
        ("curve gibbs --alpha 0:1:3:log", "above 0"),
        ("curve gibbs --alpha 1:2:9999 --rho 1:2:9999 --eta 0:1:9999", "GB"),
        ("curve gibbs --alpha 1 --stability 5", "maximal stability"),
        ("curve gibbs --alpha 1 --plot a.txt", "must end in"),
        ("curve gibbs --alpha 1 --plot a.png --column eror", "did you mean 'error'"),
        ("curve erm --alpha 1 --lam 1", "needs a loss"),
        ("curve erm --alpha 1 --lam 1 --loss 1 - u", "needs quotes"),
        ("curve erm --alpha 1 --lam 1 --loss 'log(1 + exp(-u)'", "bracket"),
        ("simulate gibbs --alpha 1 --n 2.5", "whole number"),
        ("simulate gibbs --alpha 1 --trails 3", "did you mean 'trials'"),
        ("simulate gibbs --alpha 9 --trials 99999 --plot missing/a.png", "cannot write"),
        ("simulate gibbs --alpha 9 --trials 99999 --output missing/a.npz", "missing"),
        ("show gibbs --latx", "did you mean '--latex'"),
        ("models gibbs", "unexpected 'gibbs'"),
        ("export gibbs", "FILE is missing"),
        ("export gibbs missing/a.py", "cannot write"),
        ("generate gibs", "did you mean 'gibbs'"),
        ("verify gibs", "did you mean"),
        ("reproduce --seed -1", "seed = -1"),
        ("reproduce --otu x", "did you mean '--out'"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(qlearn, tmp_path, line, words):
    status, out, err = qlearn(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("out", ["file", "file/below", "folder"])
def test_reproduce_refuses_a_place_that_it_cannot_write(qlearn, tmp_path, out):
    (tmp_path / "file").write_text("kept")
    (tmp_path / "folder" / "report.html").mkdir(parents=True)
    status, _, err = qlearn(f"reproduce --out {out}")
    assert (status, err.count("\n")) == (2, 1) and "cannot write" in err
    assert (tmp_path / "file").read_text() == "kept"
