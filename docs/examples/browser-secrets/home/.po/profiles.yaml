profiles:
  entries:
    worker:
      persona: agents/worker
      # Identifiers only. The provider turns them into a value.
      integration:
        provider: memory-vault
        organizationId: example-org
        mailboxId: example-mailbox
        credentialRef: example-vault
        secrets:
          PASSWORD:
            credentialId: example-site
            field: password
            allowedOrigins: ["http://127.0.0.1:47801"]
