id: chat
backend: openai
model: llama3.2
endpoint: http://127.0.0.1:11434/v1
max_tokens: 1024
