const TOKEN_KINDS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const;

/** What one call of the model used. */
export type Usage = Partial<Record<(typeof TOKEN_KINDS)[number] | 'chargedCents', number>>;

export interface Charge extends Usage {
  agentId: string;
  turnId: string;
}

export function sumTokens(usages: Usage[]): Record<string, number> {
  return Object.fromEntries(TOKEN_KINDS.map((kind) => [kind, sum(usages.map((usage) => usage[kind]))]));
}

/** The answer to `GET /v1/agents/:id/usage`. */
export function usageReport(ledger: Charge[], agentId: string, turnId: string | null): object {
  const charges = ledger.filter((charge) => charge.agentId === agentId && (!turnId || charge.turnId === turnId));
  const turns = [...Map.groupBy(charges, (charge) => charge.turnId)];
  const { usage, cost } = total(charges);
  return { totalUsage: usage, cost, runs: turns.map(([id, ofTurn]) => ({ id, ...total(ofTurn) })) };
}

function total(usages: Usage[]): { usage: object; cost: object } {
  const tokens = sumTokens(usages);
  const cents = sum(usages.map((usage) => usage.chargedCents));
  return {
    usage: { ...tokens, totalTokens: sum(Object.values(tokens)) },
    cost: { rawCostCents: cents, chargedCents: cents },
  };
}

function sum(numbers: (number | undefined)[]): number {
  return numbers.reduce<number>((result, number = 0) => result + number, 0);
}
