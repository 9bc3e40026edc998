id: report-deep
description: Long analyses
backend: anthropic
model: claude-opus-5-6
reasoning_effort: high
