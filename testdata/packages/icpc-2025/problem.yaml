problem_format_version: 2025-09
name:
  de: Zerlegung
  en: Two Parts
uuid: 7d1f0c52-1111-4222-8333-944455566677
languages: [c, cpp]
limits:
  time_limit: 3
constants:
  least:
    value: 1
