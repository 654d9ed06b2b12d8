# Burridge (2015), "Memory and limit cycles in rock-scissors-paper".
# Each named section becomes results/<name>.nc and results/figures/<name>.png.
results: results

sweeps:
  figure_07:
    population: {10: 199, 100: 1}  # Memory: head count.
    epsilon: 0.01
    payoffs: [2, 1, 1]
    rho: 0.001
    kappa: 0.001
    seed: {from: 0, to: 199}  # The single long memory often dies out.
    duration: 50000

  memory_advantage:
    population:
      - {10: 195, 100: 5}
      - {10: 190, 100: 10}
      - {10: 180, 100: 20}
      - {10: 170, 100: 30}
      - {10: 160, 100: 40}
      - {10: 155, 100: 45}
      - {10: 150, 100: 50}
      - {10: 145, 100: 55}
      - {10: 140, 100: 60}
      - {10: 130, 100: 70}
      - {10: 120, 100: 80}
      - {10: 100, 100: 100}
    epsilon: 0.01
    payoffs: [2, 1, 1]
    rho: 0.001
    kappa: 0  # The mix is fixed.
    seed: {from: 0, to: 7}
    duration: 50000
    trajectories: false

  long_run_share:
    population: {10: 199, 100: 1}
    epsilon: 0.01
    payoffs: [[1, 1, 1], [1.05, 1, 1], [1.1, 1, 1], [1.15, 1, 1], [1.2, 1, 1],
              [1.25, 1, 1], [1.5, 1, 1], [1.75, 1, 1], [2, 1, 1]]
    rho: 0.001
    kappa: 0.001
    seed: {from: 0, to: 39}
    duration: 80000  # A slight advantage takes long to spread.
    trajectories: false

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
