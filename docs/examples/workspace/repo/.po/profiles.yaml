profiles:
  roots: [agents]
  entries:
    writer:
      persona: agents/writer
      env:
        BRAND: acme
        TONE: concise
  defaultProfile: writer
