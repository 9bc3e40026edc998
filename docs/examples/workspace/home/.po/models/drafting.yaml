id: drafting
description: A personal override, on a local server
backend: openai
model: llama3.2
endpoint: http://127.0.0.1:11434/v1
