"""Draw the README's picture: the result of `shapeseek demo`."""

from pathlib import Path

from matplotlib.figure import Figure

from shapeseek.cli.demo import CATALOGUE, find_hidden_hand


def main() -> None:
    hits = find_hidden_hand()
    best = hits[0]
    figure = Figure(figsize=(11, 2.8), layout="constrained")
    pair, ranked = figure.subplots(1, 2, width_ratios=(1, 1.65))
    best.plot(ax=pair)
    pair.set_title("The stretches that match")
    hits[:2].plot(ax=ranked)
    ranked.set_title(f"The best of {CATALOGUE} shapes, with the query laid over each")
    for ax in (pair, ranked):
        ax.set_anchor("N")
    figure.savefig(Path(__file__).with_name("demo.png"), dpi=130)


if __name__ == "__main__":
    main()
