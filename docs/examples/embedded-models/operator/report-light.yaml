# Replaces the application's report-light as a whole: none of that profile's fields carry over.
id: report-light
description: Daily reports stay on this machine
backend: openai
model: llama3.2
endpoint: http://127.0.0.1:11434/v1
