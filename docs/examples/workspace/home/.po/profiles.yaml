profiles:
  roots: [agents]
  defaultProfile: reviewer
