title: "Archive Sum"
timeLimitMs: 1000
memoryLimitMb: 128
isSpecialJudge: false
