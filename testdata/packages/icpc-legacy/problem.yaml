source: A made-up contest
validator_flags: float_absolute_tolerance 1e-3
limits:
  time_multiplier: 3
  memory: 256
