import type { RiskTable } from '../phrases.ts';

const CHANGES =
  'create|delete|destroy|remove|rm|update|deploy|apply|set|unset|add|put|import|restore|reset|restart|start|stop|scale|resize|rollback|purge|patch|promote|terminate|drop|enable|disable';

export const INFRASTRUCTURE_RISKS: RiskTable = {
  infrastructure: [
    [
      'terraform tofu terragrunt cdktf',
      'apply|destroy|deploy|import|taint|untaint|force-unlock',
      'run-all|run apply|destroy',
      'state rm|mv|push|replace-provider',
      'workspace delete',
    ],
    ['pulumi', 'up|update|destroy|down|import|refresh|cancel', 'stack|state rm|delete'],
    [
      'cdk sam serverless sls sst amplify copilot eb azd',
      'deploy|destroy|delete|remove|bootstrap|push|publish|terminate|sync|up|down|rollback',
      '* deploy|delete',
    ],
    [
      'kubectl oc k',
      'apply|create|delete|replace|patch|edit|scale|autoscale|drain|cordon|uncordon|taint|label|annotate|set|expose|run|exec|cp|debug',
      'rollout restart|undo|pause|resume',
      'config use-context|set*|delete*|unset',
    ],
    ['helm helmfile', 'install|upgrade|uninstall|delete|del|rollback|apply|sync|destroy'],
    [
      'skaffold tilt flux argocd istioctl velero kops eksctl kubeadm nomad consul',
      `... ${CHANGES}|run|up|down|sync|install|uninstall|bootstrap|upgrade`,
    ],
    [
      'aws',
      's3 rm|rb|mb|mv',
      's3 cp|sync * s3://*',
      '* create*|delete*|terminate*|put*|update*|modify*|remove*|stop*|start*|reboot*|run*|deploy*|attach*|detach*|authorize*|revoke*|deregister*|register*|purge*|invoke*|publish*|send*|set*|change*|restore*|disable*|enable*|schedule*|execute*|batch-delete*|batch-write*|reset*|release*|rotate*|cancel*|add*|import*|associate*|disassociate*',
    ],
    [
      'gcloud az doctl hcloud linode-cli oci openstack scw ibmcloud vultr',
      `... ${CHANGES}|submit|ssh|up|deallocate|upload*|delete-*|*-iam-policy*|reboot|rebuild`,
    ],
    [
      'gsutil s3cmd mc azcopy',
      'rm|rb|mb|mv|del|put|remove|rsync|sync|mirror|setacl',
      'cp|copy * *://*',
      'acl|iam set|ch',
    ],
    ['gcloud', 'storage cp|mv|rsync * gs://*'],
    ['rclone', 'sync|move|delete|purge|deletefile|rmdirs', 'copy|copyto * *:*'],
    [
      'heroku',
      '*:destroy|*:reset|*:set|*:unset|*:create|*:scale|*:restart|*:add|*:remove|*:push|*:release|*:rollback|*:on|*:restore|*:psql|*:promote|run|restart|create|destroy|rollback',
    ],
    ['fly flyctl railway render dokku kamal cf', `${CHANGES}|up|down|launch|push|ssh`, `* ${CHANGES}`],
    ['wrangler', '... delete|put|create|rollback', 'd1 --remote'],
    [
      'vercel netlify firebase',
      'rm|remove|rollback|promote|alias|*:delete|*:remove|*:set|*:unset|*:disable|*:import',
      'env|domains|dns add|rm|remove',
    ],
    ['ansible-playbook', '!--check !--syntax-check !--list-tasks !--list-hosts'],
    ['ansible', '-a|-m|--args'],
    [
      'salt knife cap fab puppet packer',
      'build|apply|deploy*|production|staging|bootstrap',
      '* state.*|cmd.run|delete',
    ],
    ['supabase', 'db push', 'migration repair', 'projects|branches|functions delete', 'secrets set|unset'],
    ['atlas turso neonctl pscale cbt', '... delete|destroy|deletetable'],
    ['bq', 'rm|truncate|load'],
    ['adb', 'uninstall|reboot|root|remount', 'shell pm clear|uninstall', 'shell rm'],
    ['xcrun', 'simctl erase|delete'],
    ['vagrant virsh vboxmanage', 'destroy|undefine|unregistervm'],
    ['vault', 'write|delete', 'kv put|delete|destroy|patch', 'operator|secrets|policy seal|disable|write|delete'],
  ],
  credentials: [
    [
      'aws',
      'configure get|export-credentials !region',
      'secretsmanager get-secret-value',
      'ssm --with-decryption',
      'sts get-session-token',
      'ecr get-login*',
    ],
    ['gcloud', '... print-access-token|print-identity-token|print-refresh-token', 'secrets versions access'],
    ['az', 'account get-access-token', 'keyvault secret show|download', '... keys list'],
    ['kubectl oc', 'get secret|secrets|secret/* -o|-o*|--output', 'config view --raw|--flatten', 'whoami -t'],
    ['vault', 'read', 'kv get', 'print token'],
    ['op bw lpass pass gopass doppler', 'read|show|export|get|secrets', 'item|document get'],
    ['heroku', 'auth:token|config|config:get|pg:credentials*'],
    ['fly flyctl', 'auth token'],
    ['vercel', 'env pull'],
    ['netlify', 'env:get', 'env:list --plain|--json'],
    ['firebase', 'functions:secrets:access|functions:config:get'],
    ['railway', 'variables'],
    ['pulumi', '--show-secrets', 'config get *password*|*secret*|*token*'],
    ['terraform tofu', 'state pull'],
    ['sops', '-d|--decrypt', 'decrypt'],
    ['ansible-vault', 'view|decrypt'],
    ['rails', 'credentials:show|credentials:fetch'],
    ['dotnet', 'user-secrets list'],
  ],
};
