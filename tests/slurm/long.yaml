# In the guest, each run takes about a minute.
checkpoint_seconds: 1
sweeps:
  alone: &long
    memory: 10
    epsilon: 0.1
    payoffs: [2, 1, 1]
    agents: 500
    duration: 300000
    interval: 50
    seed: 0
  pair:
    <<: *long
    seed: [1, 2]
