# Burridge (2015), "Memory and limit cycles in rock-scissors-paper".
# Each named section becomes results/<name>.nc and results/figures/<name>.png.
results: results

domains:
  figure_01:
    memory: 24  # The paper gives none. This one has ties on all three boundaries.
    payoffs: [[1, 1, 1], [2, 1, 1]]

estimators:
  figure_05: {memory: 100, p0: 0.2, p1: 0.25, sequences: 1000000}
  figure_06: {memory: 20, p0: 0.2, p1: 0.3, sequences: 1000000}

derivatives:
  figure_08:
    memory: {from: 2, to: 150}

sweeps:
  figure_02:
    agents: 100
    memory: 100
    epsilon: 0.0005
    payoffs: [2, 1, 1]
    duration: 400000  # So close to onset, the start takes long to fade.
    mean_field: true

  figure_03:
    agents: 100
    memory: 100
    epsilon: 0.001
    payoffs: [2, 1, 1]
    seed: {from: 0, to: 7}
    duration: 100000
    mean_field: true

  figure_04:  # The beginnings of the same runs.
    agents: 100
    memory: 100
    epsilon: 0.001
    payoffs: [2, 1, 1]
    seed: {from: 0, to: 7}
    duration: 25000
    follow: [0]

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

  figure_09:
    agents: [100, 400, 1600]  # The paper has only the first.
    memory: [100, 101]  # Likewise.
    epsilon: [0.0003, 0.0005]
    payoffs: [1, 1, 1]
    seed: [0, 1]
    duration: 250000
    mean_field: true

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

  orbits:
    agents: 2000
    memory: 20
    epsilon_ratio: [0.5, 1.5, 5]
    payoffs: [[1, 1, 1], [2, 1, 1]]
    start: [0.8, 0.1, 0.1]
    interval: 1
    periods: 60
    mean_field: true

  explore:  # Trajectories across Figure 10, for the report.
    agents: 500
    memory: [20, 80]
    epsilon_m2: {from: 1, to: 10, points: 16}
    payoffs: [[1, 1, 1], [1.5, 2.5, 1], [2, 1, 1]]
    periods: 120

onsets:
  onset_branches:  # Also drawn in the figure of period_scaling.
    memory: [{from: 8, to: 100}, {from: 103, to: 10000, points: 150, scale: log}]
    payoffs: [1, 1, 1]

  onset_paper_form:  # By equations 28 and 29 as printed.
    memory: [{from: 20, to: 101}, {from: 104, to: 10000, points: 60, scale: log}]
    payoffs: [1, 1, 1]
    form: paper

# Oh and Loewenstein's matching pennies, in results/pennies/. The study's data are not available, so
# these pairs are simulated. For your own data, put `files` and any column names here instead.
pennies:
  matcher: one_trial
  non_matcher: one_trial
  pairs: 20
  turns: 500
