id: drafting
description: The team's model for first drafts
backend: anthropic
model: claude-haiku-5-5
max_tokens: 2048
