/**
 * A secret provider over an object. A real one would sign in to its vault in the factory, look a credential
 * up in `resolveSecret`, and sign out in `dispose`.
 *
 * @param {Record<string, Record<string, Record<string, string>>>} vaults Values by vault, credential and field.
 * @returns {import("po-profiles").ProviderFactory}
 */
export function memoryVault(vaults) {
  return (binding) => {
    const credentials = new Map(Object.entries(vaults[binding.credentialRef]));
    return {
      resolveSecret: ({ credentialId, field }) => credentials.get(credentialId)[field],
      dispose: () => credentials.clear(),
    };
  };
}
