"""The services and options of Apprise that only send a request, and so may be entered in a browser.

What is not here is refused, and so is whatever a later Apprise adds. tests/alerts/test_screening.py holds both lists
against Apprise's source.
"""

# By the name of the plugin's class. Left out are those that act on this machine or its devices (D-Bus, the desktops,
# syslog, printers, Blink(1)), that need key files (FCM, VAPID, Delta Chat), and that use sockets or further libraries.
SERVICES = frozenset(
    """
    46Elks ACS AWSWhatsApp AfricasTalking Anypush AppriseAPI Bale Bark BetterStack BlueSky Brevo BulkSMS BulkVS
    BurstSMS CM CallMeBot CallMeMCP Chanify ClickSend Clickatell Cliq D7Networks Dapnet DingTalk Discord Dot Eight00com
    Email Emby Enigma2 Evolution Exotel Feishu FireHydrant Flock Flowtriq Fluxer Form FreeMobile GitHub GoAlert
    GoogleChat Gorush Gotify Groundmail GroupMe Guilded Gupshup HomeAssistant HttpSMS HumHub IFTTT ILert IncidentIO
    Infobip Instagram JSON Jellyfin Jira Join KakaoTalk Kaleyra Kavenegar Kook Kumulos LFGAlarm Lametric Lark Lauther
    Line MSG91 MailerSend Mailgun Mastodon Matrix Mattermost Max MessageBird Misskey MobileMessage NextMsg Nextcloud
    NextcloudTalk Notica Notifiarr Notifico Notifly NotifyApp Notifyre Ntfy Octopush Office365 OneBot OneSignal
    Opsgenie OpsiMate Opush PagerDuty PagerTree ParsePlatform Pinglet Pingram Plivo Postmark Prowl PushBullet PushDeer
    PushMe PushSafer PushWard Pushed Pushjet Pushover Pushplus Pushy QQ Reddit Resend Revolt RingCentral RocketChat
    Ryver SES SFR SIGNL4 SMSC SMSEagle SMSManager SMSTunnel SMTP2Go SNS SendGrid SendPulse ServerChan SerwerSMS
    SessionOGS Seven SignalAPI Signalgrid SimplePush Sinch Slack Sparetext SparkPost Spike Splunk Spugpush Squadcast
    Stackfield Streamlabs Synology Taskade TechulusPush Telegram Telesign Telnyx Teltonika Textbee Threema Trigv Twilio
    Twist Twitter VK Viber Vikunja Voipms Vonage WAHA WPush WeChat WeComBot WebexTeams Whapi WhatsApp WirePusher
    Workflows WxPusher XBMC XML XMatters YouLMK Zalo Zoom Zulip
    """.split()
)

# Left out: template, attach, store, the pgp options and wkd, which name files or keep them; optional, which hides a
# failure; retry and wait, since newsbeat tries again by itself. sp and sv are in the addresses that Teams gives.
OPTIONS = frozenset(
    """
    access ack action actions ad album alert alert_type alerting_scenario alias amount api-version apikey app app_id
    app_token app_ver archive assign assignees auth autoverify avatar avatar_url badge batch bcc blocks border bot_id
    bot_token botname broadcast bucket cache call callback callbackurl campaign category cc channel channels class
    click client_key collapse color company content contents copy country critical critical_volume cto currency cycles
    decode dedup delay delete detect device discovery dither_kernel dither_type due duration e2ee email emojis endpoint
    entity entity_id env event event_type expire external_id failure fields filtering flags flair_id flair_text flash
    footer footer_logo format from gateway group gwid header hq href hsreq icon icon_type icon_url id identifier image
    image_href image_url info inline interval key kind label labels lang language level link links location login
    master_key max_parts mdv media method modal mode modem msgtype name nid nsfw oauth_id oauth_secret option overflow
    pa pass password ping platform policy port powerautomate prefix preview priority profile project public_key purpose
    push_key recipients redirect ref refresh region remind repeat replies reply reply_to resubmit route routeid
    routing_key rto savesent schedule secret seed sender sensitive service session severity shared short_url sid sig
    signature silent sim smtp snooze sound sound_href source sp special_text_color spi spoiler sptag status subtitle
    success sv tags task_key team team_wait test thirdparty thread thread_name tid timeout timestamp to token topic
    topic_auth_token topic_code translit ttl tts txgroups type tz unicode update urgency urgent url url_label
    url_prefix url_title user v validity ver verify version vibration visibility voice volume warning webhook workspace
    wrap xtags
    """.split()
)
