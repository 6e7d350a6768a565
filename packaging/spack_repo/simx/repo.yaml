repo:
  namespace: simx
  api: v2.0
