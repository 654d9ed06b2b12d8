# Burridge (2015), "Memory and limit cycles in rock-scissors-paper".
# Each named section becomes results/<name>.nc and results/figures/<name>.png.
results: results

sweeps:
  figure_10:
    agents: 500
    memory: [20, 80]
    epsilon_m2: {from: 1, to: 10.3, points: 32}
    payoffs: [[1, 1, 1], [1.5, 2.5, 1], [2, 1, 1]]
    seed: [0, 1, 2, 3]
    periods: 400  # Near onset, the amplitude takes tens of periods to relax.
    trajectories: false
    theory: true

  period_scaling:
    agents: 500
    # All leave a remainder of 2 when divided by 3. The prefactor differs between remainders.
    memory: [20, 41, 80, 161, 320, 641]
    epsilon_m2: 6
    payoffs: [1, 1, 1]
    seed: [0, 1, 2, 3]
    periods: 40

onsets:
  onset_branches:  # Also drawn in the figure of period_scaling.
    memory: [{from: 8, to: 100}, {from: 103, to: 10000, points: 150, scale: log}]
    payoffs: [1, 1, 1]
