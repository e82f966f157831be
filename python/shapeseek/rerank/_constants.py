"""The re-rankers' tuned constants. A size is the number of neighbours plus the shape itself."""

# The range searched for the number of neighbours. Under it a graph falls apart into pairs;
# over it, time and memory grow with no gain.
FEWEST_NEIGHBOURS = 4
MOST_NEIGHBOURS = 40

# How many sizes' worth of entries a row keeps. More reach further down a ranking, at the square
# of the cost.
DEPTH = 3

# A link's weight falls by a factor of e for each this many sizes of its mean rank from both ends.
# Lower trusts only the closest pairs, which keeps classes apart but may leave one in pieces.
META_DECAY = 0.5
TRANSDUCTION_DECAY = 0.2

# More steps follow longer chains of shapes, and let more leak into the next class.
TRANSDUCTION_STEPS = 12

# A round of diffusion is a decay and a number of squarings: s of them walk 2**s steps. The first
# round cleans each view alone, the second joins the views, and the last smooths its ranking.
DIFFUSION_ROUNDS = ((0.2, 2), (0.3, 3), (0.5, 2))

# The share of a diffused score that comes from the plain ranks. Diffusion blurs the order within
# a class; more of this restores it, and mends fewer mistakes.
DIRECT_SHARE = 0.18

# The share of any result that is the plain score: enough to break ties in float32.
PLAIN_SHARE = 1e-4
