sweeps:
  cycles:
    memory: [10, 20]
    epsilon: [0.05, 0.1]
    payoffs: [2, 1, 1]
    agents: 50
    duration: 2000
    seed: [0, 1]
  invasion:
    population: {10: 45, 40: 5}
    epsilon: 0.05
    payoffs: [2, 1, 1]
    rho: 0.01
    kappa: 0.01
    duration: 2000
    seed: [0, 1]
