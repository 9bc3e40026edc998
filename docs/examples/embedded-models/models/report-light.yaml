id: report-light
description: Short daily reports
backend: anthropic
model: claude-haiku-5-5
max_tokens: 1024
timeout_seconds: 60
