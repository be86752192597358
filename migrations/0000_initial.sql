CREATE TABLE `tenants` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL,
	`provider_workspace_id` text,
	`provider_credential` text,
	`provider_model` text
);
--> statement-breakpoint
CREATE TABLE `workspaces` (
	`id` text PRIMARY KEY NOT NULL,
	`tenant_id` text NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL,
	`deleted_at` integer,
	`notify` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `workspaces_by_name` ON `workspaces` (`tenant_id`,`name`) WHERE deleted_at is null;--> statement-breakpoint
CREATE INDEX `workspaces_deleted` ON `workspaces` (`deleted_at`) WHERE deleted_at is not null;--> statement-breakpoint
CREATE TABLE `browser_sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`expires_at` integer NOT NULL,
	`device_id` text,
	`ip_address` text,
	`user_agent` text,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `browser_sessions_token_unique` ON `browser_sessions` (`token`);--> statement-breakpoint
CREATE INDEX `browser_sessions_by_user` ON `browser_sessions` (`user_id`);--> statement-breakpoint
CREATE INDEX `browser_sessions_by_expiry` ON `browser_sessions` (`expires_at`);--> statement-breakpoint
CREATE TABLE `sign_in_methods` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`account_id` text NOT NULL,
	`password` text,
	`access_token` text,
	`refresh_token` text,
	`id_token` text,
	`access_token_expires_at` integer,
	`refresh_token_expires_at` integer,
	`scope` text,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sign_in_methods_by_subject` ON `sign_in_methods` (`provider_id`,`account_id`);--> statement-breakpoint
CREATE INDEX `sign_in_methods_by_user` ON `sign_in_methods` (`user_id`);--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`email_verified` integer DEFAULT false NOT NULL,
	`image` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `users_email_unique` ON `users` (`email`);--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `verifications_by_identifier` ON `verifications` (`identifier`);--> statement-breakpoint
CREATE TABLE `agent_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`tenant_id` text NOT NULL,
	`workspace_id` text NOT NULL,
	`zombie_id` text NOT NULL,
	`name` text NOT NULL,
	`description` text NOT NULL,
	`created_by` text NOT NULL,
	`last_used_at` integer,
	FOREIGN KEY (`created_by`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `agent_keys_hash_unique` ON `agent_keys` (`hash`);--> statement-breakpoint
CREATE INDEX `agent_keys_by_workspace` ON `agent_keys` (`workspace_id`);--> statement-breakpoint
CREATE INDEX `agent_keys_by_zombie` ON `agent_keys` (`zombie_id`);--> statement-breakpoint
CREATE TABLE `invitations` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`tenant_id` text NOT NULL,
	`role` text NOT NULL,
	`email` text,
	`created_by` text NOT NULL,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`created_by`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_hash_unique` ON `invitations` (`hash`);--> statement-breakpoint
CREATE INDEX `invitations_by_tenant` ON `invitations` (`tenant_id`);--> statement-breakpoint
CREATE TABLE `members` (
	`user_id` text PRIMARY KEY NOT NULL,
	`tenant_id` text NOT NULL,
	`role` text NOT NULL,
	`is_owner` integer DEFAULT false NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `members_by_tenant` ON `members` (`tenant_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_owner` ON `members` (`is_owner`) WHERE is_owner = 1;--> statement-breakpoint
CREATE TABLE `refresh_tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`name` text NOT NULL,
	`last_used_at` integer,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `refresh_tokens_hash_unique` ON `refresh_tokens` (`hash`);--> statement-breakpoint
CREATE INDEX `refresh_tokens_by_user` ON `refresh_tokens` (`user_id`);--> statement-breakpoint
CREATE INDEX `refresh_tokens_by_expiry` ON `refresh_tokens` (`expires_at`);--> statement-breakpoint
CREATE TABLE `tenant_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`tenant_id` text NOT NULL,
	`name` text NOT NULL,
	`description` text NOT NULL,
	`role` text NOT NULL,
	`created_by` text NOT NULL,
	`last_used_at` integer,
	`revoked_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tenant_keys_hash_unique` ON `tenant_keys` (`hash`);--> statement-breakpoint
CREATE UNIQUE INDEX `tenant_keys_by_name` ON `tenant_keys` (`tenant_id`,`name`);--> statement-breakpoint
CREATE TABLE `attempts` (
	`key` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `attempts_by_expiry` ON `attempts` (`expires_at`);--> statement-breakpoint
CREATE TABLE `device_logins` (
	`id` text PRIMARY KEY NOT NULL,
	`status` text NOT NULL,
	`public_key` text NOT NULL,
	`token_name` text NOT NULL,
	`wants_refresh` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`approved_by` text,
	`sealed` text,
	`code_hash` text,
	`wrong_codes` integer DEFAULT 0 NOT NULL,
	`used_by` text
);
--> statement-breakpoint
CREATE TABLE `idempotent_requests` (
	`key` text PRIMARY KEY NOT NULL,
	`request_hash` text NOT NULL,
	`sealed_answer` text,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `idempotent_requests_by_expiry` ON `idempotent_requests` (`expires_at`);--> statement-breakpoint
CREATE TABLE `zombies` (
	`id` text PRIMARY KEY NOT NULL,
	`tenant_id` text NOT NULL,
	`workspace_id` text NOT NULL,
	`name` text NOT NULL,
	`status` text NOT NULL,
	`outline` text NOT NULL,
	`activity` text NOT NULL,
	`uses` text NOT NULL,
	`untold` integer DEFAULT 0 NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`deleted_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `zombies_by_name` ON `zombies` (`workspace_id`,`name`) WHERE deleted_at is null;--> statement-breakpoint
CREATE INDEX `zombies_by_age` ON `zombies` (`workspace_id`,`id`);--> statement-breakpoint
CREATE INDEX `zombies_untold` ON `zombies` (`tenant_id`) WHERE untold > 0;--> statement-breakpoint
CREATE INDEX `zombies_deleted` ON `zombies` (`deleted_at`) WHERE deleted_at is not null;--> statement-breakpoint
CREATE TABLE `approvals` (
	`gate_id` text PRIMARY KEY NOT NULL,
	`workspace_id` text NOT NULL,
	`zombie_id` text NOT NULL,
	`status` text NOT NULL,
	`kind` text NOT NULL,
	`detail` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `approvals_by_status` ON `approvals` (`workspace_id`,`status`,`gate_id`);--> statement-breakpoint
CREATE INDEX `approvals_by_zombie` ON `approvals` (`zombie_id`);--> statement-breakpoint
CREATE TABLE `events` (
	`zombie_id` text NOT NULL,
	`event_id` text NOT NULL,
	`workspace_id` text NOT NULL,
	`actor` text NOT NULL,
	`status` text NOT NULL,
	`updated_at` integer NOT NULL,
	`detail` text NOT NULL,
	PRIMARY KEY(`zombie_id`, `event_id`)
);
--> statement-breakpoint
CREATE INDEX `events_by_workspace` ON `events` (`workspace_id`,`event_id`,`zombie_id`,`actor`);--> statement-breakpoint
CREATE INDEX `events_unusual` ON `events` (`zombie_id`,`event_id`) WHERE status != 'processed';--> statement-breakpoint
CREATE INDEX `events_of_other_actors` ON `events` (`workspace_id`,`event_id`,`zombie_id`,`actor`) WHERE substr(actor, 1, 8) != 'webhook:';--> statement-breakpoint
CREATE TABLE `audit_log` (
	`id` text PRIMARY KEY NOT NULL,
	`tenant_id` text NOT NULL,
	`at` integer NOT NULL,
	`actor` text NOT NULL,
	`actor_name` text,
	`route` text NOT NULL,
	`details` text NOT NULL,
	`request_id` text NOT NULL,
	`error_code` text
);
--> statement-breakpoint
CREATE INDEX `audit_by_tenant` ON `audit_log` (`tenant_id`,`id`);--> statement-breakpoint
CREATE TABLE `milestones` (
	`name` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `credentials` (
	`workspace_id` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`master_key` integer NOT NULL,
	`hosts` text NOT NULL,
	`fields` text NOT NULL,
	`is_provider` integer NOT NULL,
	`fresh_copy` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	PRIMARY KEY(`workspace_id`, `name`)
);
--> statement-breakpoint
CREATE INDEX `credentials_fresh` ON `credentials` (`version`) WHERE fresh_copy is not null;--> statement-breakpoint
CREATE TABLE `discarded_secrets` (
	`key` text PRIMARY KEY NOT NULL
);
