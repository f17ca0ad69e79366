wrong_answer/least.c:
  message: no such parts
  secret/{even,odd}:
    permitted: [AC]
