"""Draws the model card's plot. It needs matplotlib and pandas.

keyprint accuracy growth --format csv | python scripts/plot-growth.py > docs/growth.png
"""

import sys

import pandas as pd
from matplotlib import pyplot as plt

eer = pd.read_csv(sys.stdin, index_col="gallery_keys").rename(columns=lambda name: name.removeprefix("probe_"))
plt.style.use("tableau-colorblind10")
axes = eer.plot(marker="o", logx=True, figsize=(6.4, 3.6), xlabel="Gallery (keys)", ylabel="EER (%)", ylim=(0, None))
axes.set_xticks(eer.index, eer.index)
axes.minorticks_off()
axes.legend(title="Probe (keys)", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
plt.savefig(sys.stdout.buffer, format="png", dpi=110, bbox_inches="tight")
